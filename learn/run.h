/* A run in progress, shared by the files of the loop and by nobody else.
 *
 * While games are played, the background thread saves the round before (ff_keep_up); while the
 * trainer works, it writes the new shard. Neither job needs a copy, since the main thread waits
 * for it before changing anything that it reads. */
#pragma once
#include "base/clock.h"
#include "learn/background.h"
#include "learn/limits.h"
#include "learn/manifest.h"
#include "learn/ranks.h"
#include "learn/window.h"

/* A file that is saved only as often as its cost allows. */
typedef struct {
    int round;         /* that it holds */
    double when, cost; /* by ff_now, and in seconds */
} ff_saved;

typedef struct {
    ff_ranks *ranks;
    const ff_progress *progress;
    ff_error *(*draw)(const char *folder, const ff_weights *weights);
    ff_progress ticking; /* for the parts of a round: reports the whole run's progress */
    ff_folder folder;
    ff_manifest manifest;
    ff_journal journal;
    ff_limits limits;

    /* The state after the journal's last round. */
    ff_trainer *trainer;
    ff_weights *weights;
    bool spoilt; /* by a round that diverged */
    ff_window window;
    ff_positions batch; /* the round's new positions, then those drawn from the window */
    /* What checks play against: the last snapshot, or the first weights. May be `weights`. */
    ff_weights *anchor;
    int anchor_round;

    ff_background background;
    ff_saved checkpoint, best, report;
    int snapshot_saved;

    double clock_zero, cpu_zero; /* the readings at which the run would have begun */
    double check_seconds;        /* in all */
    int checked_round;
} ff_run;

static inline double ff_run_seconds(const ff_run *run) {
    return ff_now() - run->clock_zero;
}

static inline double ff_run_cpu(const ff_run *run) {
    return ff_cpu_time() + run->ranks->others_cpu - run->cpu_zero;
}

/* The time budget in seconds; 0 for a run by rounds. */
static inline double ff_run_budget(const ff_run *run) {
    const ff_settings *settings = &run->manifest.settings;
    return settings->given[FF_SET_MINUTES] ? settings->minutes * 60 : 0;
}

/* begin.c */

/* Opens the folder, and brings the run to where it stopped. */
FF_CHECKED ff_error *ff_begin(ff_run *run, const char *folder, const ff_settings *asked);

/* state.c: the steps that decide the weights, the same when a round is made and made again. */

/* Back to before round 1. */
FF_CHECKED ff_error *ff_state_reset(ff_run *run);
void ff_state_free(ff_run *run);
/* Appends these games to the batch. */
FF_CHECKED ff_error *ff_state_play(ff_run *run, const ff_round_plan *plan, uint64_t first,
                                   uint64_t count);
/* Adds the draw from the window to a batch of new positions, which join the window. */
FF_CHECKED ff_error *ff_state_mix(ff_run *run, int round, const ff_round_plan *plan);
FF_CHECKED ff_error *ff_state_train(ff_run *run, int round, const ff_round_plan *plan,
                                    double *loss);
/* Makes the weights those of the trainer. */
FF_CHECKED ff_error *ff_state_publish(ff_run *run);
void ff_state_anchor(ff_run *run, ff_weights *weights, int round);

/* pace.c: fitting rounds to the budget. */

bool ff_pace_finished(const ff_run *run);
/* When the last round's training must end, to leave time for the last check and for saving. */
double ff_pace_deadline(const ff_run *run);
/* The next round's plan, its step multiplied by `caution`. */
FF_CHECKED ff_error *ff_pace_plan(const ff_run *run, double caution, ff_round_plan *plan);
/* Fills the batch with the plan's games, and lowers their number if time runs out. */
FF_CHECKED ff_error *ff_pace_play(ff_run *run, ff_round_plan *plan, double deadline);
/* Whether the round just trained, which took `seconds`, is to be the last. */
bool ff_pace_is_last(const ff_run *run, double seconds);
int ff_pace_calibration_effort(const ff_run *run);

/* round.c */

/* Makes and records the next round. If it diverges, the state is spoilt and nothing is recorded. */
FF_CHECKED ff_error *ff_round_make(ff_run *run, double caution, bool *diverged);

/* check.c: measuring the gain. It never affects the weights. */

/* Seconds that checks may still take. */
double ff_check_allowance(const ff_run *run);
/* If a check is due, plays it, and fills in the round's Elo and whether it is a snapshot. */
FF_CHECKED ff_error *ff_check_round(ff_run *run, bool last, ff_round_metrics *round);

/* keep.c: the files. */

/* The batch's first `count` rows, which the present weights played. */
FF_CHECKED ff_error *ff_keep_shard(const ff_run *run, int round, const ff_round_plan *plan,
                                   size_t count, uint64_t *hash);
/* Prunes the folder until a file of this size fits. */
FF_CHECKED ff_error *ff_keep_room(const ff_run *run, uint64_t bytes);
FF_CHECKED ff_error *ff_keep_snapshot(ff_run *run, int round);
FF_CHECKED ff_error *ff_keep_checkpoint(ff_run *run);
FF_CHECKED ff_error *ff_keep_best(ff_run *run);
FF_CHECKED ff_error *ff_keep_report(ff_run *run);
/* Writes settings.ini, which repeats the run so far. */
FF_CHECKED ff_error *ff_keep_settings(const ff_run *run);
/* Saves whatever is due after the last round. A background job on an ff_run. */
FF_CHECKED ff_error *ff_keep_up(void *run);

/* recover.c */

/* From a state that is just reset, rebuilds the last round's, mending damaged shards. */
FF_CHECKED ff_error *ff_recover(ff_run *run);
