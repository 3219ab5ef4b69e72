/* The games of a tuning, which tune.state records. */
#pragma once
#include "arena/saved/state.h"
#include "arena/tune/tune.h"

enum { FF_TRACE_POINTS = 100 };

typedef struct {
    ff_spsa spsa;
    int64_t failures; /* games */
    int trace_count;
    struct {
        int64_t pairs;
        ff_spsa_point estimate;
    } trace[FF_TRACE_POINTS + 1]; /* from the start, at even steps */
    ff_state_file state;
} ff_tuning_games;

/* Gives a copy of the tuned player the values at `point`; see ff_tuned_parameter_set. */
FF_CHECKED ff_error *ff_tuning_place_player(const ff_tuning *tuning, const ff_spsa_point *point,
                                            double rounding, ff_player *player);

/* Locks the folder, and learns from the pairs saved there. `start` is the player at its starting
 * values, tried out. Close the state even if this fails. */
FF_CHECKED ff_error *ff_tuning_games_open(ff_tuning_games *games, const ff_tuning *tuning,
                                          const ff_player *start, const ff_progress *progress);
/* Plays the remaining pairs, on the first `openings`. A stop or too many faults is an error. */
FF_CHECKED ff_error *ff_tuning_games_play(ff_tuning_games *games, const ff_tuning *tuning,
                                          const ff_player *start, size_t openings,
                                          const ff_progress *progress);
