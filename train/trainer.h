/* A model in training, and the steps that fit it. The result depends on the data, its order, the
 * seeds and the OpenBLAS kernel; never on the number of threads. */
#pragma once
#include "datasets/position.h"
#include "eval/weights.h"

typedef struct ff_trainer ff_trainer;

typedef struct {
    ff_model model;
    const char *set_text;
    int width; /* of a network: 32 or 64 */
    uint64_t seed;
} ff_trainer_shape;

FF_CHECKED ff_error *ff_trainer_new(const ff_trainer_shape *shape, ff_trainer **out);
/* A warm start, in the model and pattern set of `weights`. Imported per-ply tables are projected
 * onto the basis. */
FF_CHECKED ff_error *ff_trainer_from(const ff_weights *weights, ff_trainer **out);
void ff_trainer_free(ff_trainer *trainer);

typedef struct {
    double rate_begin, rate_end; /* the step over this pass; 1 is the model's tuned step */
    uint64_t seed;               /* of the order */
    int threads;
} ff_pass;

/* One pass over the positions in shuffled order, with 4 more bytes of memory for each. `rmse` gets
 * the error in discs, each position measured before its step: not finite if the fit diverged. */
FF_CHECKED ff_error *ff_trainer_pass(ff_trainer *trainer, const ff_position *rows, size_t count,
                                     const ff_pass *pass, double *rmse);
/* Rounds the model into `*weights`: NULL for new ones, or the result of an earlier call. */
FF_CHECKED ff_error *ff_trainer_weights(const ff_trainer *trainer, int threads,
                                        ff_weights **weights);
/* Everything that later passes depend on, as one block of opaque 32-bit words, to save and to
 * restore into a trainer of the same shape. */
float *ff_trainer_state(ff_trainer *trainer, size_t *count);
/* The OpenBLAS kernel in use. */
const char *ff_trainer_blas(void);
