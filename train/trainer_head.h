/* A head's forward pass, backward pass and step, for train/trainer.kernel.c. */
#pragma once
#include "train/trainer_model.h"
#include <cblas.h>
#include <math.h>
#include <string.h>

/* Summed in eight lanes on every instruction set, so that all round alike. */
FF_INLINE float dot(const float *a, const float *b, int count) {
    typedef float eight __attribute__((vector_size(32), aligned(4), may_alias));
    eight sum = {0};
    for (int i = 0; i < count; i += 8) sum += *(const eight *)(a + i) * *(const eight *)(b + i);
    return ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
}

FF_INLINE float slope(float error) {
    return error > FF_ERROR_LIMIT    ? FF_ERROR_LIMIT
           : error < -FF_ERROR_LIMIT ? -FF_ERROR_LIMIT
                                     : error;
}

FF_INLINE void basis_gradient(const ff_head_values *restrict head, ff_head_batch *restrict batch) {
    for (int i = 0; i < batch->count; i++) {
        const float *basis = head->direct[batch->plies[i]];
        batch->errors[i] = dot(batch->sums + i * 32, basis, 8) - batch->targets[i];
        const float error = slope(batch->errors[i]);
        for (int c = 0; c < 32; c++) batch->sums_gradient[i * 32 + c] = error * basis[c];
    }
}

FF_INLINE void network_forward(const ff_head_values *restrict head, const int width,
                               ff_head_batch *restrict batch) {
    for (int i = 0; i < batch->count; i++) {
        const float *bias = head->bias[batch->plies[i]];
        for (int c = 0; c < width; c++) {
            const float sum = batch->sums[i * width + c] += bias[c];
            batch->active[i * width + c] = sum > 0 ? sum : 0;
        }
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, batch->count, FF_HIDDEN, width, 1,
                batch->active, width, head->hidden[0], FF_HIDDEN, 0, batch->hidden, FF_HIDDEN);
    for (int i = 0; i < batch->count; i++) {
        float *hidden = batch->hidden + i * FF_HIDDEN;
        for (int j = 0; j < FF_HIDDEN; j++) {
            const float sum = hidden[j] + head->hidden_bias[j];
            hidden[j] = sum > 0 ? sum : 0;
        }
        const int ply = batch->plies[i];
        batch->errors[i] = head->out_bias[ply] +
                           dot(batch->sums + i * width, head->direct[ply], width) +
                           dot(hidden, head->out, FF_HIDDEN) - batch->targets[i];
    }
}

FF_INLINE void network_backward(const ff_head_values *restrict head, const int width,
                                ff_head_batch *restrict batch) {
    ff_head_values *gradient = &batch->gradient;
    memset(gradient, 0, offsetof(ff_head_values, hidden));
    for (int i = 0; i < batch->count; i++) {
        const float error = slope(batch->errors[i]);
        gradient->out_bias[batch->plies[i]] += error;
        for (int j = 0; j < FF_HIDDEN; j++) {
            const float hidden = batch->hidden[i * FF_HIDDEN + j];
            const float back = head->out[j] * (hidden > 0 ? error : 0);
            gradient->out[j] += error * hidden;
            gradient->hidden_bias[j] += back;
            batch->hidden_gradient[i * FF_HIDDEN + j] = back;
        }
    }
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, width, FF_HIDDEN, batch->count, 1,
                batch->active, width, batch->hidden_gradient, FF_HIDDEN, 0, gradient->hidden[0],
                FF_HIDDEN);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, batch->count, width, FF_HIDDEN, 1,
                batch->hidden_gradient, FF_HIDDEN, head->hidden[0], FF_HIDDEN, 0,
                batch->sums_gradient, width);
    for (int i = 0; i < batch->count; i++) {
        const float error = slope(batch->errors[i]);
        const int ply = batch->plies[i];
        for (int c = 0; c < width; c++) {
            const float sum = batch->sums[i * width + c],
                        deep = batch->sums_gradient[i * width + c];
            const float back = (sum > 0 ? deep : 0) + error * head->direct[ply][c];
            batch->sums_gradient[i * width + c] = back;
            gradient->bias[ply][c] += back;
            gradient->direct[ply][c] += error * sum;
        }
    }
}

static void head_gradient(const ff_head_values *head, ff_model model, int width,
                          ff_head_batch *batch) {
    if (model == FF_MODEL_PATTERNS) {
        basis_gradient(head, batch);
    } else if (width == 32) {
        network_forward(head, 32, batch);
        network_backward(head, 32, batch);
    } else {
        network_forward(head, 64, batch);
        network_backward(head, 64, batch);
    }
}

#define ADAM_MEAN 0.1f
#define ADAM_SQUARE 0.002f

/* Adam. The tiny terms keep the moments of an idle unit from becoming slow denormal numbers. */
static void head_step(ff_trainer_core *core, int head, int width, const ff_head_values *gradients,
                      float rate) {
    float *restrict value = (float *)&core->heads[head], *restrict mean =
                                                             (float *)&core->mean[head];
    float *restrict square = (float *)&core->square[head];
    const float *restrict gradient = (const float *)gradients;
    const size_t count =
        offsetof(ff_head_values, hidden) / sizeof(float) + (size_t)width * FF_HIDDEN;
    core->steps[head] += ADAM_SQUARE * (1 - core->steps[head]);
    rate *= sqrtf(core->steps[head]);
    for (size_t i = 0; i < count; i++) {
        mean[i] += ADAM_MEAN * (gradient[i] + 1e-20f - mean[i]);
        square[i] += ADAM_SQUARE * (gradient[i] * gradient[i] + 1e-8f - square[i]);
        value[i] -= rate * mean[i] / sqrtf(square[i]);
    }
}
