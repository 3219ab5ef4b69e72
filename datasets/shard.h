/* A shard: one immutable, checksummed HDF5 file of positions. */
#pragma once
#include "base/error.h"
#include "datasets/position.h"

typedef struct {
    uint64_t seed, weights_hash;
    const char *settings; /* a JSON object saying how the shard was made, or NULL */
    bool uncompressed;    /* trade disk for speed */
} ff_shard_origin;

/* Appears whole or not at all, replacing any file of that name. `hash` may be NULL. */
FF_CHECKED ff_error *ff_shard_write(const char *path, const ff_position *rows, size_t count,
                                    const ff_shard_origin *origin, uint64_t *hash);
/* Appends all of a shard's rows, having checked them against its hash. `hash` may be NULL. */
FF_CHECKED ff_error *ff_shard_read(const char *path, ff_positions *out, uint64_t *hash);
