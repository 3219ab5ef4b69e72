/* One pass of training, as its threads share it. Private to train/. */
#pragma once
#include "base/threads.h"
#include "train/state.h"

enum { FF_MAX_TRAINERS = 15 }; /* threads: the usual model has no more heads to give them */

/* What a batch's positions look up, and are to score. */
typedef struct {
    uint32_t *rows; /* [position][set->lookups] */
    float targets[FF_MAX_BATCH];
    uint8_t plies[FF_MAX_BATCH];
} ff_batch_inputs;

typedef struct {
    int32_t *sums; /* [position][stride], over this thread's features */
    ff_head_batch *head;
} ff_pass_thread;

typedef struct {
    ff_trainer *trainer;
    const ff_position *positions;
    uint32_t *order;
    size_t count;
    ff_pass pass;
    int first_lookup[FF_MAX_TRAINERS + 1]; /* each thread owns whole features */
    ff_pass_thread threads[FF_MAX_TRAINERS];
    int16_t *descents;         /* [position][stride]: the way down for its rows */
    ff_batch_inputs inputs[2]; /* this batch's and the next's */
    double squared_error[FF_MAX_HEADS];
    _Alignas(64) ff_barrier barrier;
} ff_pass_job;

typedef struct {
    /* From `sums` (to which it adds the bias), `plies` and `targets`, sets `errors` and the loss's
     * gradients: `sums_gradient` and, for a network, `gradient`. */
    void (*gradient)(const ff_head_layout *layout, const float *head, ff_head_batch *batch);
    /* One thread's part of an ff_pass_job. */
    ff_error *(*work)(void *job, int thread);
} ff_trainer_kernel;

FF_KERNEL_DECLARE(const ff_trainer_kernel, ff_trainer_kernel);
