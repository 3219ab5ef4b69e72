/* One pass of training, as its threads share it. Private to train/. */
#pragma once
#include "base/threads.h"
#include "train/state.h"

enum { FF_MAX_TRAINERS = 15 }; /* threads: the usual model has no more heads to give them */

enum {
    FF_ROW_SHIFT = 5, /* bits dropped from each row value before summing, so that ... */
    FF_SAFE_ROWS = 1 << FF_ROW_SHIFT /* ... this many cannot overflow 16 bits */
};

/* What a batch's positions look up, and are to score. */
typedef struct {
    uint32_t *rows; /* [position][set->lookups], in the job's order of lookups */
    float targets[FF_MAX_BATCH];
    uint8_t plies[FF_MAX_BATCH];
} ff_batch_inputs;

/* At most FF_SAFE_ROWS lookups of one group, which are adjacent in the job's order. */
typedef struct {
    int first, end;
    int group; /* FF_NO_GROUP in a model without groups */
} ff_lookup_run;

typedef struct {
    /* Its lookups. A thread owns whole features. */
    int run_count;
    ff_lookup_run runs[FF_GROUPS + 1 + FF_MAX_LOOKUPS / FF_SAFE_ROWS];
    int32_t *sums;  /* [position][stride], over those */
    int16_t *parts; /* [position][group][stride / 2]: each group's share of the odd channels */
    ff_head_batch *head;
} ff_pass_thread;

typedef struct {
    ff_trainer *trainer;
    const ff_position *positions;
    uint32_t *order;
    size_t count;
    ff_pass pass;
    uint8_t lookup_order[FF_MAX_LOOKUPS]; /* by thread, and then by group */
    ff_pass_thread threads[FF_MAX_TRAINERS];
    int16_t *descents; /* [position][stride]: the way down for its rows */
    int8_t *gates;     /* as a thread's `parts`: -1 where the group's ReLU passes, and else 0 */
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
