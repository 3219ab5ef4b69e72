/* A head in training: the layers after the sum of rows, for one span of plies, in floats. */
#pragma once
#include "eval/weights.h"

enum {
    FF_MAX_BATCH = 1024,
    FF_MAX_HEADS = FF_PLIES - 1,
    FF_LINEAR_WIDTH = 32 /* a linear model's rows use the first FF_BASIS values of so many */
};

/* Errors beyond this count linearly in the loss, and below it as half their square. */
#define FF_ERROR_LIMIT 0.75f

/* A head is one block of floats, with its share of each tensor but the first. A linear model's
 * head has only `direct`, which is the fixed basis. */
typedef struct {
    ff_layers layers; /* with a linear model's width and plies filled in */
    int count;        /* of heads */
    int plies;        /* the most that one serves */
    size_t size;
    size_t of_tensor[FF_MAX_TENSORS]; /* where each share begins */
    /* The same by name. Activations' tensors go on where dense[0] ends, so all are one matrix. */
    size_t bias, direct, dense[FF_MAX_DENSE], dense_bias[FF_MAX_DENSE], out, out_bias;
} ff_head_layout;

ff_head_layout ff_head_layout_of(const ff_model *model);
/* Where step `index` of a tensor's first axis lies, among the blocks of all heads. */
size_t ff_head_place(const ff_head_layout *layout, const ff_tensors *tensors, int tensor,
                     int index);
/* The first values of all heads. */
void ff_heads_start(const ff_head_layout *layout, uint64_t seed, float *values);

static inline int ff_layer_inputs(const ff_layers *layers, int layer) {
    if (layer) return layers->units[layer - 1];
    return layers->width + ff_activation_outputs(layers->activations, layers->width);
}

/* The positions of a batch that belong to one head. Each matrix has a line for each position. */
typedef struct {
    int count;
    uint8_t plies[FF_MAX_BATCH]; /* counted from the head's first */
    float targets[FF_MAX_BATCH], errors[FF_MAX_BATCH];
    float *sums, *sums_gradient; /* [width] */
    /* values[l] is what dense layer l takes in, and values[l + 1] what it gives. */
    float *values[FF_MAX_DENSE + 1], *values_gradient[FF_MAX_DENSE + 1];
    float *gradient; /* laid out as the head */
    _Alignas(64) float room[];
} ff_head_batch;

/* For ff_table_free. NULL without memory. */
ff_head_batch *ff_head_batch_new(const ff_head_layout *layout);
