/* Each layer's forward pass beside its backward pass, over the positions of one head. They are the
 * formulas of eval/network.h in real units, and clip where those do. For train/trainer.kernel.c,
 * which passes `layers` as a constant for the common shapes. */
#pragma once
#include "train/blas.h"
#include "train/head.h"
#include <math.h>
#include <string.h>

/* Summed in eight lanes on every instruction set, so that all round alike. */
FF_INLINE float dot(const float *a, const float *b, int count) {
    typedef float eight __attribute__((vector_size(32), aligned(4), may_alias));
    eight sum = {0};
    for (int i = 0; i < count; i += 8) sum += *(const eight *)(a + i) * *(const eight *)(b + i);
    return ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
}

FF_INLINE float clip(float value, float low, float high) {
    const float above = value > low ? value : low;
    return above < high ? above : high;
}

/* A clip passes the gradient on only between its ends. */
FF_INLINE float through_clip(float gradient, float value, float low, float high) {
    return ((value > low) & (value < high)) ? gradient : 0;
}

/* The real value of play's `limit`, where a real 1 has `scale` steps. */
FF_INLINE float limit_of(int limit, int scale) {
    return (float)limit / (float)scale;
}

/* The loss's gradient at the score. */
FF_INLINE float slope(float error) {
    return clip(error, -FF_ERROR_LIMIT, FF_ERROR_LIMIT);
}

/* The score is clamped as in play, but the gradient goes through, or a wrong wipe-out would stay.
 * A score that is not a number stays one, so that a diverged fit shows. */
FF_INLINE void set_error(ff_head_batch *batch, int i, float score) {
    const float limit = limit_of(64, FF_SCORE_DISCS);
    batch->errors[i] = (isfinite(score) ? clip(score, -limit, limit) : score) - batch->targets[i];
}

/* The sum's bias and clipped ReLU. */

FF_INLINE void relu_forward(const float *restrict biases, ff_layers layers, ff_head_batch *batch) {
    const float top = limit_of(FF_MAX_ACTIVE, FF_SUM_SCALE);
    for (int i = 0; i < batch->count; i++) {
        const float *restrict bias = biases + batch->plies[i] * layers.width;
        float *restrict sum = batch->sums + i * layers.width;
        float *restrict active = batch->values[0] + i * ff_layer_inputs(&layers, 0);
        for (int c = 0; c < layers.width; c++) {
            sum[c] += bias[c];
            active[c] = clip(sum[c], 0, top);
        }
    }
}

FF_INLINE void relu_backward(ff_layers layers, ff_head_batch *batch) {
    const float top = limit_of(FF_MAX_ACTIVE, FF_SUM_SCALE);
    for (int i = 0; i < batch->count; i++) {
        const float *restrict sum = batch->sums + i * layers.width;
        const float *restrict above = batch->values_gradient[0] + i * ff_layer_inputs(&layers, 0);
        float *restrict below = batch->sums_gradient + i * layers.width;
        for (int c = 0; c < layers.width; c++) below[c] = through_clip(above[c], sum[c], 0, top);
    }
}

/* The further activations, which state their own passes. */

FF_INLINE void activation_forward(int kind, ff_layers layers, ff_head_batch *batch) {
    const int inputs = ff_layer_inputs(&layers, 0);
    float *outputs = batch->values[0] + ff_activation_place(layers.activations, kind, layers.width);
    for (int i = 0; i < batch->count; i++)
        FF_KERNEL(ff_activations)
            .of[kind]
            ->forward(batch->sums + i * layers.width, layers.width, outputs + i * inputs);
}

FF_INLINE void activation_backward(int kind, ff_layers layers, ff_head_batch *batch) {
    const int inputs = ff_layer_inputs(&layers, 0);
    const float *above =
        batch->values_gradient[0] + ff_activation_place(layers.activations, kind, layers.width);
    for (int i = 0; i < batch->count; i++)
        FF_KERNEL(ff_activations)
            .of[kind]
            ->backward(batch->sums + i * layers.width, layers.width, above + i * inputs,
                       batch->sums_gradient + i * layers.width);
}

/* A dense layer and its clipped ReLU. */

FF_INLINE void dense_forward(const ff_head_layout *layout, const float *head, ff_layers layers,
                             int layer, ff_head_batch *batch) {
    const int inputs = ff_layer_inputs(&layers, layer);
    const int units = layers.units[layer];
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, batch->count, units, inputs, 1,
                batch->values[layer], inputs, head + layout->dense[layer], units, 0,
                batch->values[layer + 1], units);
    const float top = limit_of(FF_MAX_ACTIVE, FF_UNIT_SCALE);
    const float *restrict bias = head + layout->dense_bias[layer];
    for (int i = 0; i < batch->count; i++) {
        float *restrict unit = batch->values[layer + 1] + i * units;
        for (int j = 0; j < units; j++) unit[j] = clip(unit[j] + bias[j], 0, top);
    }
}

FF_INLINE void dense_backward(const ff_head_layout *layout, const float *head, ff_layers layers,
                              int layer, ff_head_batch *batch) {
    const int inputs = ff_layer_inputs(&layers, layer);
    const int units = layers.units[layer];
    const float top = limit_of(FF_MAX_ACTIVE, FF_UNIT_SCALE);
    float *restrict bias_gradient = batch->gradient + layout->dense_bias[layer];
    memset(bias_gradient, 0, units * sizeof(float));
    for (int i = 0; i < batch->count; i++) {
        const float *restrict unit = batch->values[layer + 1] + i * units;
        float *restrict above = batch->values_gradient[layer + 1] + i * units;
        for (int j = 0; j < units; j++) {
            above[j] = through_clip(above[j], unit[j], 0, top);
            bias_gradient[j] += above[j];
        }
    }
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, inputs, units, batch->count, 1,
                batch->values[layer], inputs, batch->values_gradient[layer + 1], units, 0,
                batch->gradient + layout->dense[layer], units);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, batch->count, inputs, units, 1,
                batch->values_gradient[layer + 1], units, head + layout->dense[layer], units, 0,
                batch->values_gradient[layer], inputs);
}

/* The output: the last layer's units, and the direct path from the sum. */

FF_INLINE void output_forward(const ff_head_layout *layout, const float *head, ff_layers layers,
                              ff_head_batch *batch) {
    const int units = layers.units[layers.dense_count - 1];
    for (int i = 0; i < batch->count; i++) {
        const int ply = batch->plies[i];
        const float direct = dot(batch->sums + i * layers.width,
                                 head + layout->direct + ply * layers.width, layers.width);
        const float deep =
            dot(batch->values[layers.dense_count] + i * units, head + layout->out, units);
        set_error(batch, i, head[layout->out_bias + ply] + direct + deep);
    }
}

FF_INLINE void output_backward(const ff_head_layout *layout, const float *head, ff_layers layers,
                               ff_head_batch *batch) {
    const int units = layers.units[layers.dense_count - 1];
    const float *restrict out = head + layout->out;
    float *restrict out_gradient = batch->gradient + layout->out;
    memset(out_gradient, 0, units * sizeof(float));
    memset(batch->gradient + layout->out_bias, 0, layout->plies * sizeof(float));
    for (int i = 0; i < batch->count; i++) {
        const float error = slope(batch->errors[i]);
        batch->gradient[layout->out_bias + batch->plies[i]] += error;
        const float *restrict unit = batch->values[layers.dense_count] + i * units;
        float *restrict below = batch->values_gradient[layers.dense_count] + i * units;
        for (int j = 0; j < units; j++) {
            out_gradient[j] += error * unit[j];
            below[j] = out[j] * error;
        }
    }
}

/* It comes last, when the rest of the sum's gradient is known, and so gives the bias's too. */
FF_INLINE void direct_backward(const ff_head_layout *layout, const float *head, ff_layers layers,
                               ff_head_batch *batch) {
    const size_t share = (size_t)layout->plies * layers.width * sizeof(float);
    memset(batch->gradient + layout->bias, 0, share);
    memset(batch->gradient + layout->direct, 0, share);
    for (int i = 0; i < batch->count; i++) {
        const float error = slope(batch->errors[i]);
        const int of_ply = batch->plies[i] * layers.width;
        const float *restrict direct = head + layout->direct + of_ply;
        const float *restrict sum = batch->sums + i * layers.width;
        float *restrict below = batch->sums_gradient + i * layers.width;
        float *restrict bias_gradient = batch->gradient + layout->bias + of_ply;
        float *restrict direct_gradient = batch->gradient + layout->direct + of_ply;
        for (int c = 0; c < layers.width; c++) {
            below[c] += error * direct[c];
            bias_gradient[c] += below[c];
            direct_gradient[c] += error * sum[c];
        }
    }
}

FF_INLINE void network_gradient(const ff_head_layout *layout, const float *head, ff_layers layers,
                                ff_head_batch *batch) {
    relu_forward(head + layout->bias, layers, batch);
    FF_EACH_ACTIVATION (kind, layers.activations) activation_forward(kind, layers, batch);
    for (int layer = 0; layer < layers.dense_count; layer++)
        dense_forward(layout, head, layers, layer, batch);
    output_forward(layout, head, layers, batch);

    output_backward(layout, head, layers, batch);
    for (int layer = layers.dense_count - 1; layer >= 0; layer--)
        dense_backward(layout, head, layers, layer, batch);
    relu_backward(layers, batch);
    FF_EACH_ACTIVATION (kind, layers.activations) activation_backward(kind, layers, batch);
    direct_backward(layout, head, layers, batch);
}

/* A linear model's head is the fixed basis, so only the sum has a gradient. */
FF_INLINE void linear_gradient(const float *restrict head, ff_head_batch *batch) {
    enum { USED = 8 }; /* FF_BASIS, in whole vectors */
    for (int i = 0; i < batch->count; i++) {
        const float *restrict basis = head + batch->plies[i] * FF_LINEAR_WIDTH;
        set_error(batch, i, dot(batch->sums + i * FF_LINEAR_WIDTH, basis, USED));
        const float error = slope(batch->errors[i]);
        float *restrict below = batch->sums_gradient + i * FF_LINEAR_WIDTH;
        for (int c = 0; c < FF_LINEAR_WIDTH; c++) below[c] = error * basis[c];
    }
}
