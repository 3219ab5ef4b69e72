/* Reading positions in order from shards, folders and game records, in bounded memory. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"

typedef struct ff_dataset ff_dataset;

typedef struct {
    bool skip_bad;               /* count bad records and go on */
    const ff_progress *progress; /* gets notes on what was skipped; may be NULL */
} ff_dataset_options;

FF_CHECKED ff_error *ff_dataset_open(const char *const *paths, int count,
                                     const ff_dataset_options *options, ff_dataset **out);
/* Up to `capacity` rows; a count of 0 is the end. Only labelled rows are given. Different games
 * have different numbers, across files too. */
FF_CHECKED ff_error *ff_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity,
                                     size_t *count);
FF_CHECKED ff_error *ff_dataset_rewind(ff_dataset *dataset);
void ff_dataset_close(ff_dataset *dataset);
