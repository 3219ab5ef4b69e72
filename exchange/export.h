/* What an export needs from the layers above: weights that a format or a size cannot hold are
 * first distilled into a model that it can, and that takes self-play and training. */
#pragma once
#include "base/progress.h"
#include "eval/weights.h"

typedef struct {
    uint64_t games, seed;
    int threads;
    const ff_progress *progress;
} ff_distillation;

typedef struct {
    size_t positions;
    double mae, rmse, largest; /* discs */
} ff_difference;

/* learn/distill.h has these two, and their contracts. */
typedef struct {
    ff_error *(*distil)(const ff_weights *source, const ff_model *model, const ff_distillation *job,
                        ff_weights **out);
    ff_error *(*compare)(const ff_weights *source, const ff_weights *copy,
                         const ff_distillation *job, ff_difference *out);
} ff_distiller;
