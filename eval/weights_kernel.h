/* The parts of eval/weights.c that are built for each instruction set. */
#pragma once
#include "base/isa.h"
#include "eval/weights.h"

typedef struct {
    int (*evaluate)(const ff_weights *weights, ff_board board);
    /* Derives the per-ply tables from the coefficients. */
    void (*expand)(ff_weights *weights);
} ff_weights_kernel;

FF_KERNEL_DECLARE(const ff_weights_kernel, ff_weights_kernel);
