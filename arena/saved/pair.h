/* The records of match.state: one for each pair. */
#pragma once
#include "arena/record.h"
#include "arena/saved/state.h"

extern const ff_state_format ff_match_state_format;

enum { FF_UNPLACED = -1 }; /* the opening of a record of version 1, which names no players either */

typedef struct {
    int64_t number; /* the pairs that were counted before this record */
    /* It ended before its turn to be counted, and is saved so that a lost rank does not take it
     * along. When its turn comes, it is saved again. */
    bool early;
    ff_pair_result result;
    char ggf[2][FF_GGF_TEXT];
} ff_saved_pair;

/* `wall_seconds` is the match's time when the pair was counted. NULL without memory. */
json_t *ff_saved_pair_to_json(const ff_saved_pair *pair, double wall_seconds);
/* False if the record is damaged. */
bool ff_saved_pair_from_json(json_t *record, ff_saved_pair *pair, double *wall_seconds);
