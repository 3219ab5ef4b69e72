/* Comparing settings of `learn`: each is run with several seeds for the same processor time, and
 * all the runs are rated in one tournament. */
#pragma once
#include "arena/sweep/grid.h"

#define FF_SWEEP_FORMAT "flipforge-sweep"
enum { FF_SWEEP_VERSION = 1 };

typedef struct {
    ff_sweep_grid grid;
    int seeds;      /* two or more, since their spread gives the intervals */
    double minutes; /* of each run, on one thread */
    const char *folder;
    const ff_match *conditions; /* of the tournament: all but its players and folder */
    const ff_player *common;    /* the limits that the runs' weights play under */
} ff_sweep;

/* Runs the sweep, or goes on from what the folder holds. On success `*result` is what result.json
 * gets; the caller releases it. */
FF_CHECKED ff_error *ff_sweep_run(const ff_sweep *sweep, const ff_progress *progress,
                                  json_t **result);
