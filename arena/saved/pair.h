/* The records of match.state: one for each counted pair. */
#pragma once
#include "arena/record.h"
#include "arena/saved/state.h"

extern const ff_state_format ff_match_state_format;

typedef struct {
    int64_t number; /* in the schedule, from 0 */
    ff_pair_result result;
    char ggf[2][FF_GGF_TEXT];
} ff_saved_pair;

/* `wall_seconds` is the match's time when the pair was counted. NULL without memory. */
json_t *ff_saved_pair_to_json(const ff_saved_pair *pair, double wall_seconds);
/* False if the record is damaged. */
bool ff_saved_pair_from_json(json_t *record, ff_saved_pair *pair, double *wall_seconds);
