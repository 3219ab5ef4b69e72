/* A dataset's rows on their way somewhere: filtered, then passed through a step. */
#pragma once
#include "datasets/dataset.h"

/* Changes or removes rows in place. Gets all rows in order, in batches of any size. */
typedef ff_error *ff_row_step(void *context, ff_position *rows, size_t *count);
typedef ff_error *ff_row_visit(void *context, const ff_position *rows, size_t count);

typedef struct {
    ff_dataset *dataset;
    int min_empties, max_empties;
    bool exact_only;
    ff_row_step *step; /* may be NULL */
    void *context;
    const ff_progress *progress; /* may be NULL */
    uint64_t read;               /* rows taken from the dataset in this pass */
} ff_stream;

/* Up to `capacity` rows; a count of 0 is the end. */
FF_CHECKED ff_error *ff_stream_read(ff_stream *stream, ff_position *rows, size_t capacity,
                                    size_t *count);
/* Gives `visit` all the remaining rows. */
FF_CHECKED ff_error *ff_stream_each(ff_stream *stream, ff_row_visit *visit, void *context);
FF_CHECKED ff_error *ff_stream_rewind(ff_stream *stream);

/* Counts positions and games as they go by. All zero is the start. */
typedef struct {
    uint64_t positions, games, last_game;
} ff_row_count;

/* Returns whether the row begins a game. */
static inline bool ff_row_count_add(ff_row_count *counted, const ff_position *row) {
    const bool begins = !counted->positions++ || row->game != counted->last_game;
    counted->games += begins;
    counted->last_game = row->game;
    return begins;
}

/* An ff_row_visit that adds every row. */
FF_CHECKED ff_error *ff_count_rows(void *counted, const ff_position *rows, size_t count);
