/* Copying an evaluator into another model: the round loop, with that evaluator as its teacher. */
#pragma once
#include "base/progress.h"
#include "eval/weights.h"

typedef struct {
    uint64_t games, seed;
    int threads;
    const ff_progress *progress;
} ff_distillation;

/* Fits `model` to the games that `source` plays against itself. The result does not
 * depend on the number of threads. */
FF_CHECKED ff_error *ff_distill(const ff_weights *source, const ff_model *model,
                                const ff_distillation *job, ff_weights **out);

typedef struct {
    size_t positions;
    double mae, rmse, largest; /* discs */
} ff_difference;

/* Compares static scores over games of `source` that ff_distill never plays. */
FF_CHECKED ff_error *ff_compare_scores(const ff_weights *source, const ff_weights *copy,
                                       const ff_distillation *job, ff_difference *out);
