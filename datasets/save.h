/* Saving a stream as a new dataset. */
#pragma once
#include "datasets/shard.h"
#include "datasets/stream.h"

typedef struct {
    uint64_t positions, games, unlabelled, shards;
} ff_saved_data;

/* Applies the rule of base/destination.h, before the work starts. A folder must be new or empty,
 * or with `force` hold only the numbered shards of another dataset. */
FF_CHECKED ff_error *ff_data_check_destination(const ff_dataset *inputs, const char *path,
                                               bool force);

/* `path` has passed that check. It is a folder, or a file ending in .h5 for one shard of up to
 * 4,194,304 rows. It appears whole or not at all, with the same bytes on any number of threads. No
 * game spans two shards. A stream with no rows is an error. */
FF_CHECKED ff_error *ff_data_save(ff_stream *stream, const char *path, bool force,
                                  const ff_shard_origin *origin, int threads, ff_saved_data *saved);
