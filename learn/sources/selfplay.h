/* The source whose positions come from the latest weights' games against themselves. */
#pragma once
#include "learn/folder/metrics.h"
#include "learn/loop.h"
#include "learn/run_clock.h"

/* What all of a run's games have in common. */
typedef struct {
    ff_ranks *ranks;
    uint64_t seed;
    bool reversi;
    const ff_openings *openings; /* may be NULL */
    const ff_progress *progress;
} ff_game_rules;

/* Plays all the games of a plan. */
ff_source ff_selfplay_source(ff_game_rules *rules);

typedef struct {
    const ff_game_rules *rules; /* whose progress stops with the clock's flag */
    ff_run_clock *clock;
    double deadline;                /* by which the games must have been trained on too */
    const ff_round_metrics *before; /* the last round, for its speeds */
    bool out_of_time;               /* it failed, as if interrupted, since no game ended in time */
} ff_timed_games;

/* Plays as many as there is time for. */
ff_source ff_timed_selfplay_source(ff_timed_games *games);
