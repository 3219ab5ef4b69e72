/* Tuning a player's options by games against itself, and a match that confirms the outcome. */
#pragma once
#include "arena/match.h"
#include "arena/tune/parameter.h"
#include "arena/tune/spsa.h"
#include <jansson.h>

#define FF_TUNING_FORMAT "flipforge-tune"
enum { FF_TUNING_VERSION = 1 };

typedef struct {
    const ff_player *player; /* settled and opened */
    ff_tuned_parameter parameters[FF_MAX_TUNED];
    int parameter_count;
    int64_t pairs, confirming_pairs;
    uint64_t seed;
    /* Gives the openings, adjudication, timeout, share of faults, and threads or ranks. The last
     * third of the openings is kept for the confirming match. */
    const ff_match *conditions;
    const char *folder;
} ff_tuning;

/* Tunes, or goes on from what the folder holds. `*result` is what result.json gets; the caller
 * releases it. It is set after a stop or too many faults as well, beside the error. */
FF_CHECKED ff_error *ff_tune(const ff_tuning *tuning, const ff_progress *progress, json_t **result);
