/* The parts of a run in progress, for the three files that connect them: begin.c, rounds.c and
 * learn.c. Each part is handed only the others that it needs. */
#pragma once
#include "learn/learn.h"
#include "learn/planner.h"
#include "learn/progress_match.h"
#include "learn/restore.h"
#include "learn/sources/selfplay.h"

typedef struct {
    ff_run_record record;
    ff_ranks *ranks;
    bool is_complete; /* it had finished, and had saved its last weights, when it was opened */
    ff_capacity capacity;
    ff_openings openings;
    ff_run_clock clock;
    double cpu_zero; /* the processor time at which the run would have begun */
    ff_game_rules rules;
    ff_learner learner;
    ff_planner planner;
    ff_saver saver;
    ff_progress_matches matches;
    const ff_progress *progress;
    ff_progress ticking; /* for a round's games: reports the whole run, and stops with the clock */
} ff_run;

/* Opens and checks the folder. End the run even after an error. */
FF_CHECKED ff_error *ff_run_open(ff_run *run, const ff_learn_request *request);
/* Brings an open run to where it stopped. */
FF_CHECKED ff_error *ff_run_begin(ff_run *run, const ff_learn_request *request);
void ff_run_end(ff_run *run);
/* In seconds, over all ranks and resumes. Only for the thread that called ff_learn. */
double ff_run_cpu_time(const ff_run *run);
int ff_run_calibration_effort(const ff_run *run);
/* Makes rounds until the budget is spent. */
FF_CHECKED ff_error *ff_run_rounds(ff_run *run);
