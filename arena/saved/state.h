/* The lines of match.state, from which a match resumes. Each is a checksum, a space and a JSON
 * object: first the format and the settings, then one for each counted pair. */
#pragma once
#include "arena/standings.h"
#include <jansson.h>
#include <stdio.h>

typedef struct {
    int64_t number; /* in the schedule, from 0 */
    ff_pair_result result;
    char ggf[2][FF_GGF_SIZE];
    double wall_seconds; /* of the match, when this pair was counted */
} ff_saved_pair;

/* The writers leave the stream to be flushed and checked. */
FF_CHECKED ff_error *ff_journal_write_header(FILE *stream, json_t *settings);
FF_CHECKED ff_error *ff_journal_write_pair(FILE *stream, const ff_saved_pair *pair);
/* Reads the first line, and names any setting that differs from `settings`. */
FF_CHECKED ff_error *ff_journal_check_header(FILE *stream, json_t *settings);
/* False at the end, and at a line that is damaged or cut short. */
bool ff_journal_read_pair(FILE *stream, ff_saved_pair *pair);
