/* Finding the rows that repeat an earlier board, under symmetry, within a memory budget. */
#pragma once
#include "datasets/stream.h"

typedef struct ff_duplicates ff_duplicates;

/* The table of boards takes at most `memory` bytes; each row takes two bits more. */
FF_CHECKED ff_error *ff_duplicates_new(uint64_t memory, ff_duplicates **out);
void ff_duplicates_free(ff_duplicates *duplicates);
/* An ff_row_visit, to be given every row once. */
FF_CHECKED ff_error *ff_duplicates_add(void *duplicates, const ff_position *rows, size_t count);
/* Reads the stream again, as often as the boards that did not fit the table need. */
FF_CHECKED ff_error *ff_duplicates_finish(ff_duplicates *duplicates, ff_stream *stream);
uint64_t ff_duplicates_count(const ff_duplicates *duplicates);
/* An ff_row_step for one more pass, once finished: keeps the first row of each board. */
FF_CHECKED ff_error *ff_duplicates_drop(void *duplicates, ff_position *rows, size_t *count);
