/* What the round loop changes: a trainer, the weights that it last gave, and the positions that it
 * is working on. */
#pragma once
#include "learn/ranks/ranks.h"
#include "train/trainer.h"

/* Set the first group, and leave the rest zero. */
typedef struct {
    uint64_t seed;
    int threads;
    ff_ranks *ranks; /* may be NULL, if no plan has lag or replicas */

    int rounds; /* that have been made */
    uint64_t games;
    ff_trainer *trainer;
    ff_weights *weights;
    ff_positions batch;   /* the round's positions */
    ff_positions waiting; /* the batch of a round with lag, until the next round trains on it */
    ff_trainer *backup; /* for taking back a round that trained while it played, and then failed */
} ff_learner;

/* Puts it before round 1, with weights that score 0 everywhere. Clear it even after an error. */
FF_CHECKED ff_error *ff_learner_start(ff_learner *learner, const ff_model *model);
/* Frees what it holds. It may then be started again. */
void ff_learner_clear(ff_learner *learner);
/* Takes over `weights`, of any model, to play the next round. The trainer is left as it is. */
void ff_learner_play_with(ff_learner *learner, ff_weights *weights);
/* Makes the weights those of the trainer. */
FF_CHECKED ff_error *ff_learner_publish(ff_learner *learner);
/* Replaces the trainer by one that knows only the weights. */
FF_CHECKED ff_error *ff_learner_restart(ff_learner *learner);
