/* A model in training, and the steps that fit it. The result depends on the data, its order, the
 * seeds and the OpenBLAS kernel; never on the number of threads. docs/train.md explains the
 * optimiser. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "eval/weights.h"

typedef struct ff_trainer ff_trainer;

/* It begins by scoring 0 everywhere. A model of tables is trained as a linear one. */
FF_CHECKED ff_error *ff_trainer_new(const ff_model *model, uint64_t seed, ff_trainer **out);
/* A warm start, in the model of `weights`. */
FF_CHECKED ff_error *ff_trainer_from(const ff_weights *weights, ff_trainer **out);
void ff_trainer_free(ff_trainer *trainer);
const ff_model *ff_trainer_model(const ff_trainer *trainer);
/* About the memory that a trainer of this model takes, and the size of its checkpoint. */
uint64_t ff_trainer_memory(const ff_model *model);

/* Whether `parent` has anything to give to a trainer of `model`: both are networks, or neither. */
bool ff_can_inherit(const ff_model *model, const ff_model *parent);
/* Gives a new trainer every table, channel and unit of `parent` that applies to its own model.
 * Where the models differ, it notes what was kept, what is new and what was dropped. If nothing
 * was dropped, the trainer then scores as the parent does. */
void ff_trainer_inherit(ff_trainer *trainer, const ff_weights *parent, const ff_progress *progress);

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
/* The OpenBLAS kernel in use. */
const char *ff_trainer_blas(void);
