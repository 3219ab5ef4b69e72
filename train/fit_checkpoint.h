/* Where a fit stands, on disk, so that the same fit can go on from there to the same weights.
 *
 * Each fit has a folder PARENT/KEY, where the key is a hash of all that decides its weights. So a
 * command with other data or options neither uses nor harms what an earlier one left.
 */
#pragma once
#include "base/file.h"
#include "base/lock.h"
#include "train/assess.h"
#include "train/trainer.h"

typedef struct {
    int number;        /* from 1 */
    double train_rmse; /* each position measured before its step */
    ff_assessment validation;
} ff_epoch;

typedef struct {
    uint64_t steps;      /* positions trained on, in all epochs */
    int epochs;          /* that are finished and validated */
    double squared;      /* the sum of the squared errors of the epoch under way */
    double cpu_seconds;  /* of earlier processes */
    ff_epoch best;       /* number 0: no epoch has beaten the starting weights */
    ff_weights *weights; /* of that epoch */
} ff_fit_state;

/* Set `parent`, and zero the rest. */
typedef struct {
    char parent[FF_PATH_MAX], folder[FF_PATH_MAX];
    ff_lock lock;
    int number; /* of the checkpoint on disk, from 1; 0 if there is none */
} ff_fit_checkpoints;

/* Whether 0.2.0 has left a fit in the parent folder: that of this key, or with NULL any. */
bool ff_fit_checkpoints_hold_old(const ff_fit_checkpoints *checkpoints, const uint64_t *key);
/* Comes first. If the fit of this key has a checkpoint, it replaces the trainer's state and
 * `state`, whose weights must be the starting ones. */
FF_CHECKED ff_error *ff_fit_checkpoints_resume(ff_fit_checkpoints *checkpoints, uint64_t key,
                                               ff_trainer *trainer, ff_fit_state *state,
                                               const ff_progress *progress);
/* After a failure, the checkpoint before still holds. */
FF_CHECKED ff_error *ff_fit_checkpoints_save(ff_fit_checkpoints *checkpoints,
                                             const ff_trainer *trainer, const ff_fit_state *state,
                                             const ff_progress *progress);
/* With `finished`, once there is nothing to resume, it also removes this fit's files. */
void ff_fit_checkpoints_close(ff_fit_checkpoints *checkpoints, bool finished);
