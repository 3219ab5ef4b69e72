/* The runs of a sweep. Each has a thread, and a memory budget, of its own. */
#pragma once
#include "sweep/sweep.h"

typedef struct {
    int combination, seed;
    char name[FF_PATH_MAX]; /* "width=32/seed-1": its folder within the sweep's */
    double cpu_seconds;
    int64_t games;
} ff_sweep_trial;

/* Fills in `count` trials, all with the first seed before any with the second, and brings each run
 * to its end. What the runs say goes to learn.log in the sweep's folder. */
FF_CHECKED ff_error *ff_sweep_learn(const ff_sweep *sweep, ff_sweep_trial *trials, int count,
                                    const ff_progress *progress);
