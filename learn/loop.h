/* The round loop: get positions with the latest weights, train on them, publish new weights.
 * Learning, restoring a run from its shards and distilling are all this loop. They differ in the
 * source of the positions, and in the hooks. */
#pragma once
#include "learn/learner.h"
#include "learn/schedule.h"

typedef struct {
    int number; /* from 1 */
    uint64_t first_game;
    uint64_t order_seed; /* of the training */
    ff_round_plan plan;

    /* What came of it. */
    size_t fresh;   /* positions from the source */
    size_t trained; /* positions that were trained on */
    double loss;    /* RMSE in discs over the last pass; NaN if a lag left nothing to train on */
    double train_seconds;
    bool overflowed; /* the trainer is now useless, and the weights are still the old ones */
} ff_round;

typedef struct {
    /* Appends the positions of the round's games. It may lower their number in the plan. */
    ff_error *(*fill)(void *context, const ff_weights *weights, ff_round *round, ff_positions *out);
    void *context;
} ff_source;

/* In the order of their calls. All but `plan` may be NULL. Those named "while" run on a thread of
 * their own, so that no core waits for the disk. */
typedef struct {
    /* Sets the round's plan, or ends the loop. */
    ff_error *(*plan)(void *context, ff_round *round, bool *done);
    /* Sees the trainer, the weights and the waiting positions as the round before left them. */
    ff_error *(*while_filling)(void *context);
    /* May take back the plan's lag. */
    ff_error *(*filled)(void *context, ff_round *round);
    /* May read the batch. A round with lag does not call it. */
    ff_error *(*while_training)(void *context, const ff_round *round);
    ff_error *(*trained)(void *context, ff_round *round);
    void *context;
} ff_loop_hooks;

/* If the source fails, the learner is as the round before left it. */
FF_CHECKED ff_error *ff_loop(ff_learner *learner, const ff_source *source,
                             const ff_loop_hooks *hooks);
