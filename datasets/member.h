/* One file of a dataset, on disk or within an archive: a shard, or records in any format. */
#pragma once
#include "datasets/dataset.h"
#include "datasets/plausibility.h"
#include "datasets/records/reader.h"

typedef struct ff_member ff_member;

typedef struct {
    ff_dataset_options given; /* its progress gets only the warnings */
    const ff_progress *notes;
    ff_plausibility *small_files; /* the rows of those that are too small to tell on their own */
} ff_member_options;

/* `options` must outlive the member. */
FF_CHECKED ff_error *ff_member_open_shard(const char *path, const ff_member_options *options,
                                          ff_member **out);
/* The member that the input is at. */
FF_CHECKED ff_error *ff_member_open(ff_input *input, const ff_member_options *options,
                                    ff_member **out);
/* Up to `capacity` rows; a count of 0 is the end. Game numbers only tell games apart. */
FF_CHECKED ff_error *ff_member_read(ff_member *member, ff_position *rows, size_t capacity,
                                    size_t *count);
/* In place of ff_member_read: the next record, valid until the next call; NULL at the end. */
FF_CHECKED ff_error *ff_member_next_record(ff_member *member, const ff_record **record);
/* After an error in reading: whether it was because the file is something else than data. */
bool ff_member_is_not_data(const ff_member *member);
bool ff_member_is_shard(const ff_member *member);
ff_record_counts ff_member_counts(const ff_member *member);
/* Puts the file and the last record's place before the error. */
ff_error *ff_member_blame(const ff_member *member, ff_error *error);
void ff_member_close(ff_member *member);
