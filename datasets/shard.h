/* A shard: one immutable, checksummed HDF5 file of positions. */
#pragma once
#include "base/error.h"
#include "datasets/position.h"
#include "datasets/reading.h"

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

typedef struct {
    const char *path;
    const void *data; /* the whole file, if it came out of an archive; then `path` only names it */
    size_t size;
    const char *label_column; /* in place of `label` in another tool's shard; may be NULL */
} ff_shard_source;

FF_CHECKED ff_error *ff_shard_open(const ff_shard_source *source, ff_shard **out);
/* Whether another tool wrote it, or changed it. */
bool ff_shard_is_foreign(const ff_shard *shard);
/* Whether its sides and labels are known to make sense: it is of our own games, or of data that
 * passed datasets/plausibility.h. */
bool ff_shard_was_checked(const ff_shard *shard);
/* Whether its flags say which colour is to move. */
bool ff_shard_has_colours(const ff_shard *shard);
/* Says which columns are read as what, and which are ignored. */
void ff_shard_describe(const ff_shard *shard, char *text, size_t size);
/* Up to `capacity` rows; a count of 0 is the end. The hash is checked before the last are given. */
FF_CHECKED ff_error *ff_shard_next(ff_shard *shard, ff_position *rows, size_t capacity,
                                   size_t *count);
void ff_shard_close(ff_shard *shard);
/* Whether an HDF5 file says that it is something else, such as weights. */
bool ff_shard_is_other_format(const ff_shard_source *source);
