/* Saving a run's files, each as often as its cost allows, and within the disk's budget. */
#pragma once
#include "learn/capacity.h"
#include "learn/folder/record.h"
#include "learn/learner.h"
#include <sys/stat.h>

typedef struct {
    int round;         /* that the file holds */
    double when, cost; /* by ff_now, and in seconds */
} ff_last_save;

/* Draws a run's folder as a page. */
typedef ff_error *ff_run_drawer(const char *folder, const ff_weights *weights);

/* Set the first group, and call ff_saver_start. */
typedef struct {
    ff_run_record *record;
    const ff_capacity *capacity;
    ff_learner *learner; /* as the history's last round left it */
    ff_run_drawer *draw; /* may be NULL */

    uint64_t first_weights_hash;
    ff_last_save checkpoint, weights, report;
    int snapshot_round, best_round; /* of the files that are known to be there */
    struct stat best, last;         /* of those two files, as they were last seen */
    bool trainer_is_lost;           /* it does not belong to the weights, so it is not saved */
    bool disk_is_full;              /* games have not been stored, since none may be deleted */
} ff_saver;

/* The learner must be before round 1, and best.h5 and last.h5 must be free to replace. */
void ff_saver_start(ff_saver *saver);

/* Writes a round's shard, unless its plan discards the games or the disk's budget has no room.
 * Either way it sets the round's `data_hash`. */
FF_CHECKED ff_error *ff_save_games(ff_saver *saver, ff_round_metrics *round,
                                   const ff_positions *games);
/* The learner's weights, as those of this round. */
FF_CHECKED ff_error *ff_save_snapshot(ff_saver *saver, int round);
/* The checkpoint, settings.ini, best.h5 and last.h5, in that order. */
FF_CHECKED ff_error *ff_save_state(ff_saver *saver);
FF_CHECKED ff_error *ff_save_report(ff_saver *saver);
/* Finishes the last round on disk: one with lag has neither its shard nor its line yet. */
FF_CHECKED ff_error *ff_save_round(ff_saver *saver);
/* That, and whatever else is due. */
FF_CHECKED ff_error *ff_save_what_is_due(ff_saver *saver);
/* Everything, with weights that are calibrated with `effort`, or hastily once asked to stop. */
FF_CHECKED ff_error *ff_save_all(ff_saver *saver, int effort, const ff_progress *progress);
