/* Reading the games and positions of one file, whose format is recognised by its content, in
 * bounded memory. Whatever is assumed or left out is noted. */
#pragma once
#include "base/progress.h"
#include "base/text/input.h"
#include "datasets/reading.h"
#include "datasets/records/record.h"

typedef struct {
    uint64_t records; /* given so far */
    uint64_t bad;     /* passed over under `skip_bad` */
    uint64_t other;   /* anti games and games of other sizes, which are always passed over */
} ff_record_counts;

typedef struct ff_records ff_records;

/* Reads the member that `input` is at. All three must outlive the reader; `progress` may be NULL.
 * If it is `live`, a record from a pipe is given without waiting to see whether it goes on. */
FF_CHECKED ff_error *ff_records_open(ff_input *input, const ff_reading *reading,
                                     const ff_progress *progress, bool live, ff_records **out);
/* The next record, valid until the next call; NULL at the end. An error names file, line and
 * move. A file that has nothing like a record is an error. */
FF_CHECKED ff_error *ff_records_next(ff_records *records, const ff_record **record);
ff_record_counts ff_records_counts(const ff_records *records);
/* After a first call of ff_records_next: the format's name, or NULL if the file is not data. */
const char *ff_records_format(const ff_records *records);
/* What each column of a table was taken for; "" for other formats. */
const char *ff_records_columns(const ff_records *records);
/* Puts the file and the last record's line before the error. */
ff_error *ff_records_blame(const ff_records *records, ff_error *error);
void ff_records_close(ff_records *records);
