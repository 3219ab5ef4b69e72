/* Comparing settings of `learn`: each is run with several seeds, for the same time or the same
 * work, and all the runs are rated in one tournament. */
#pragma once
#include "learn/learn.h"
#include "sweep/grid.h"

typedef struct {
    ff_sweep_grid grid;
    int seeds; /* two or more, since their spread gives the intervals */
    /* Each run has one thread, and either these minutes or these rounds. */
    double minutes;
    int rounds;
    uint64_t games; /* of a run, shared out among its rounds; 0 leaves them to learn */
    const char *folder;
    const ff_match *conditions; /* of the tournament: all but its players and folder */
    const ff_player *common;    /* the limits that the runs' weights play under */
    ff_run_drawer *draw;        /* of each run's report; may be NULL */
} ff_sweep;

/* Runs the sweep, or goes on from what the folder holds. On success `*result` is what result.json
 * gets; the caller releases it. */
FF_CHECKED ff_error *ff_sweep_run(const ff_sweep *sweep, const ff_progress *progress,
                                  json_t **result);
