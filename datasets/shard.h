/* A shard: one immutable, checksummed HDF5 file of positions. */
#pragma once
#include "base/error.h"
#include "datasets/position.h"

typedef struct {
    uint64_t seed, weights_hash;
    const char *settings; /* a JSON object saying how the shard was made, or NULL */
    bool uncompressed;    /* trade disk for speed */
    bool plain_boards;    /* half way: compress all but the boards, which take the longest */
} ff_shard_origin;

/* Appears whole or not at all, replacing any file of that name. `hash` may be NULL. */
FF_CHECKED ff_error *ff_shard_write(const char *path, const ff_position *rows, size_t count,
                                    const ff_shard_origin *origin, uint64_t *hash);
/* Appends all of a shard's rows, having checked them against its hash. `hash` may be NULL. */
FF_CHECKED ff_error *ff_shard_read(const char *path, ff_positions *out, uint64_t *hash);

/* Reading a shard in pieces. Another tool's shard needs only `mover`, `opponent` and `label`. */
typedef struct ff_shard ff_shard;

FF_CHECKED ff_error *ff_shard_open(const char *path, ff_shard **out);
uint64_t ff_shard_rows(const ff_shard *shard);
/* Up to `capacity` rows; a count of 0 is the end. The hash is checked before the last are given. */
FF_CHECKED ff_error *ff_shard_next(ff_shard *shard, ff_position *rows, size_t capacity,
                                   size_t *count);
void ff_shard_close(ff_shard *shard);
/* Whether an HDF5 file says that it is something else, such as weights. */
bool ff_shard_is_other_format(const char *path);
