/* The parts of eval/ that are built for each instruction set. */
#pragma once
#include "eval/weights.h"

typedef struct {
    void (*look_up)(const ff_feature_set *set, ff_board board, uint32_t entries[FF_ENTRIES_ROOM]);
    int (*evaluate)(const ff_weights *weights, ff_board board);
    void (*channels)(const ff_weights *weights, ff_board board, float *out);
    /* Derives a linear model's tables from its coefficients. */
    void (*expand)(ff_weights *weights);
} ff_weights_kernel;

FF_KERNEL_DECLARE(const ff_weights_kernel, ff_weights_kernel);
