/* The trainer's model. Both kinds look up rows and sum them; a head then turns the sum into a
 * score, in units of FF_TARGET_DISCS. The head of the patterns model is the fixed basis.
 *
 * Rows are 16-bit fixed point, stepped with random rounding. That halves the memory traffic,
 * which is the cost of training, and makes their sums exact, so that any split among threads gives
 * the same result. Heads are floats. */
#pragma once
#include "base/isa.h"
#include "base/threads.h"
#include "train/trainer.h"

enum {
    FF_TARGET_DISCS = 16,
    FF_ROW_FINE = 256, /* steps of a trained row value in one step of a played one */
    FF_ROW_SHIFT = 5,  /* bits dropped from each row value before summing */
    FF_HEAD_PLIES = 5, /* the last head also serves ply 60 */
    FF_MAX_BATCH = 1024,
    FF_MAX_TRAINERS = FF_HEADS /* threads: each needs a head of its own */
};

/* Played steps in one unit of a row's sum, and of a hidden unit. */
#define FF_SUM_SCALE 256.0f
#define FF_BASIS_SCALE 64.0f
#define FF_HIDDEN_SCALE 128.0f

/* One head, laid out as in ff_network. Only the first `width` lines of `hidden` are used. */
typedef struct {
    float bias[FF_HEAD_PLIES][FF_MAX_WIDTH], direct[FF_HEAD_PLIES][FF_MAX_WIDTH];
    float out_bias[16], hidden_bias[FF_HIDDEN], out[FF_HIDDEN];
    float hidden[FF_MAX_WIDTH][FF_HIDDEN];
} ff_head_values;

/* The start of the saved state; the rows and their paces follow it. */
typedef struct {
    ff_head_values heads[FF_HEADS], mean[FF_HEADS], square[FF_HEADS]; /* values; Adam's moments */
    float steps[16]; /* for each head, what is missing from `square` for its having begun at 0 */
    uint64_t seen, unused[7];
} ff_trainer_core;

struct ff_trainer {
    ff_model model;
    int width; /* the patterns model uses the first FF_BASIS values of 32 */
    ff_pattern_set *set;
    size_t state_bytes;
    ff_trainer_core *core;
    int16_t *rows; /* [set->rows][width] */
    float *paces;  /* [set->rows]: 1 / sqrt(a constant + the row's visits) */
};

static inline float ff_sum_scale(const ff_trainer *trainer) {
    return trainer->model == FF_MODEL_NETWORK ? FF_SUM_SCALE : FF_BASIS_SCALE;
}

/* The positions of a batch that belong to one head. Matrices are [count][width] or
 * [count][FF_HIDDEN], without gaps. */
typedef struct {
    float sums[FF_MAX_BATCH * FF_MAX_WIDTH], sums_gradient[FF_MAX_BATCH * FF_MAX_WIDTH];
    float active[FF_MAX_BATCH * FF_MAX_WIDTH];
    float hidden[FF_MAX_BATCH * FF_HIDDEN], hidden_gradient[FF_MAX_BATCH * FF_HIDDEN];
    float targets[FF_MAX_BATCH], errors[FF_MAX_BATCH];
    ff_head_values gradient;
    uint8_t plies[FF_MAX_BATCH]; /* counted from the head's first */
    int count;
} ff_head_batch;

/* Errors beyond this count linearly in the loss, and below it as half their square. */
#define FF_ERROR_LIMIT 0.75f

typedef struct ff_pass_job ff_pass_job;

typedef struct {
    /* From `sums` (to which it adds the bias), `plies` and `targets`, sets `errors` and the loss's
     * gradients: `sums_gradient` and, for a network, `gradient`. */
    void (*gradient)(const ff_head_values *head, ff_model model, int width, ff_head_batch *batch);
    /* One thread's part of a pass. */
    ff_error *(*work)(void *job, int thread);
} ff_trainer_kernel;

FF_KERNEL_DECLARE(const ff_trainer_kernel, ff_trainer_kernel);

/* What a batch's positions look up, and are to score. */
typedef struct {
    uint32_t rows[FF_MAX_BATCH][FF_MAX_LOOKUPS];
    float targets[FF_MAX_BATCH];
    uint8_t plies[FF_MAX_BATCH];
} ff_batch_inputs;

typedef struct {
    _Alignas(64) int32_t sums[FF_MAX_BATCH * FF_MAX_WIDTH]; /* over this thread's tables */
    ff_head_batch head;
} ff_pass_thread;

struct ff_pass_job {
    _Alignas(64) int16_t gradients[FF_MAX_BATCH * FF_MAX_WIDTH];
    ff_batch_inputs inputs[2]; /* this batch's and the next's */
    ff_trainer *trainer;
    const ff_position *positions;
    const uint32_t *order;
    size_t count;
    ff_pass pass;
    int first_lookup[FF_MAX_TRAINERS + 1]; /* each thread owns whole tables */
    ff_barrier barrier;
    double squared_error[FF_HEADS];
    ff_pass_thread threads[];
};
