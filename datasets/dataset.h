/* Reading positions in order from shards, folders and game records, in bounded memory. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "datasets/reading.h"

typedef struct ff_dataset ff_dataset;

typedef struct {
    ff_reading reading;
    const ff_progress *progress; /* gets notes on what was skipped; may be NULL */
    bool unlabelled;             /* also give rows whose label is NaN */
} ff_dataset_options;

FF_CHECKED ff_error *ff_dataset_open(const char *const *paths, int count,
                                     const ff_dataset_options *options, ff_dataset **out);
/* Up to `capacity` rows; a count of 0 is the end. Only labelled rows are given, unless asked.
 * Games are numbered anew from 0, across files too. After an error, the next call goes on with
 * the next file. */
FF_CHECKED ff_error *ff_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity,
                                     size_t *count);
FF_CHECKED ff_error *ff_dataset_rewind(ff_dataset *dataset);
void ff_dataset_close(ff_dataset *dataset);

typedef struct {
    uint64_t bad_records, other_games, unlabelled_rows;
} ff_dataset_counts;

/* Of the files finished since the start or the last rewind. */
ff_dataset_counts ff_dataset_count(const ff_dataset *dataset);
/* Whether `path` is one of its files, under any name: an output must not replace it. */
bool ff_dataset_holds(const ff_dataset *dataset, const char *path);
