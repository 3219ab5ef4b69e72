/* The next round's plan: the one that was given, or the schedule's, overridden by the settings,
 * shaped for the cores and fitted to the memory and disk. */
#pragma once
#include "learn/capacity.h"
#include "learn/folder/record.h"

typedef struct {
    const ff_run_record *record;
    const ff_capacity *capacity;
    int processors, own_processors; /* of all ranks, and of this one */
    const ff_progress *progress;
    bool said_lowered;
} ff_planner;

/* What the record does not tell. */
typedef struct {
    double time_spent; /* the share of a budget in minutes, 0 to 1 */
    double caution;    /* multiplies the step */
    bool restart;      /* the trainer's state is lost */
} ff_plan_moment;

FF_CHECKED ff_error *ff_plan_next_round(ff_planner *planner, const ff_plan_moment *moment,
                                        ff_round_plan *plan);
