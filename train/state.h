/* What a trainer holds. Private to train/.
 *
 * A model looks up rows and sums them, and a head turns the sum into a score. Rows are 16-bit fixed
 * point, stepped with random rounding. That halves the memory traffic, which is the cost of
 * training, and makes their sums exact, so that any split among threads gives the same result.
 * Heads are floats. */
#pragma once
#include "train/head.h"
#include "train/trainer.h"

enum {
    FF_ROW_FINE = 256,    /* steps of a trained row value in one step of a played one */
    FF_LINEAR_SCALE = 64, /* a linear model's FF_SUM_SCALE, lower since its values are larger */
    /* Steps of a trained coefficient in one step of a played one. */
    FF_COEFFICIENT_FINE = FF_LINEAR_SCALE * FF_ROW_FINE / (FF_SCORE_DISCS * FF_DISC)
};

typedef struct {
    _Alignas(64) uint64_t seen; /* positions */
    /* For each head, the share of Adam's `square` that has been filled since it began at 0. */
    float filled[FF_MAX_HEADS];
} ff_trainer_counts;

struct ff_trainer {
    ff_model model;
    ff_feature_set *set;
    ff_head_layout heads;
    int stride; /* of a row: the width, in whole vectors */
    /* All that later passes depend on is one block of `state_bytes`, in this order. */
    size_t state_bytes;
    ff_trainer_counts *counts;
    float *values, *mean, *square; /* [heads.count][heads.size]: the heads, and Adam's moments */
    int16_t *rows;                 /* [rows of all phases][stride] */
    float *row_rates;              /* [the same rows]: 1 / sqrt(a constant + the row's visits) */
};

/* Played steps in a real 1 of the sum of rows. */
static inline float ff_sum_scale(const ff_trainer *trainer) {
    return trainer->model.layers.kind == FF_NETWORK ? FF_SUM_SCALE : FF_LINEAR_SCALE;
}

/* The nearest whole number within +-limit. */
float ff_round_within(float value, float limit);
