/* Reading positions in order from shards, folders, archives and game records, in bounded memory.
 * Whatever is assumed or left out is noted, in the first pass. */
#pragma once
#include "base/progress.h"
#include "datasets/reading.h"
#include "datasets/records/record.h"

typedef struct ff_dataset ff_dataset;

/* How a file was read. */
typedef struct {
    const char *name, *format;
    const char *columns; /* what each was taken for; "" if the format has none */
    ff_position first;
    const ff_game *game; /* the game that begins there; NULL for a lone position */
} ff_file_report;

typedef struct {
    ff_reading reading;
    const ff_progress *progress; /* gets the notes; may be NULL */
    bool unlabelled;             /* also give rows whose label is NaN */
    bool live; /* a pipe's writer may wait for an answer, so never wait for it to go on */
    void (*on_file)(void *context, const ff_file_report *file); /* may be NULL */
    void *context;
} ff_dataset_options;

/* `options` may be NULL. */
FF_CHECKED ff_error *ff_dataset_open(const char *const *paths, int count,
                                     const ff_dataset_options *options, ff_dataset **out);
/* Up to `capacity` rows; a count of 0 is the end. Only labelled rows are given, unless asked.
 * Games are numbered anew from 0, across files too. After an error, the next call goes on with
 * the next file. */
FF_CHECKED ff_error *ff_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity,
                                     size_t *count);
FF_CHECKED ff_error *ff_dataset_rewind(ff_dataset *dataset);
void ff_dataset_close(ff_dataset *dataset);

/* In place of ff_dataset_read: the next game or position, valid until the next call; NULL at the
 * end. Each row of a shard is a position, without its label. */
FF_CHECKED ff_error *ff_dataset_next_record(ff_dataset *dataset, const ff_record **record);
/* Whether that record is a row of a shard. */
bool ff_dataset_in_shard(const ff_dataset *dataset);
/* Puts that record's file and line before the error. */
ff_error *ff_dataset_blame(const ff_dataset *dataset, ff_error *error);

typedef struct {
    uint64_t bad_records, other_games, unlabelled_rows, files_left_out;
} ff_dataset_counts;

/* Of the files finished since the start or the last rewind. */
ff_dataset_counts ff_dataset_count(const ff_dataset *dataset);
/* Whether `path` is one of its files, under any name: an output must not replace it. */
bool ff_dataset_holds(const ff_dataset *dataset, const char *path);
/* The rule of base/destination.h, with the dataset's files as the inputs. */
FF_CHECKED ff_error *ff_dataset_check_output(const ff_dataset *dataset, const char *path,
                                             bool force);
