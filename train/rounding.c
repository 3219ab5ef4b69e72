/* From the trainer's model to the weights that play. */
#include "train/pass.h"
#include <math.h>

#define BIAS_LIMIT 1e9f /* leaves a 32-bit sum room for the rest */

float ff_round_within(float value, float limit) {
    return isnan(value) ? 0 : fmaxf(-limit, fminf(limit, rintf(value)));
}

static void round_heads(const ff_trainer *trainer, const ff_tensors *tensors) {
    for (int t = 1; t < tensors->count; t++) {
        const ff_tensor *tensor = &tensors->items[t];
        const size_t slice = ff_tensor_slice(tensor);
        const float limit = tensor->type == FF_INT16 ? INT16_MAX : BIAS_LIMIT;
        for (int index = 0; index < (int)tensor->shape[0]; index++) {
            const float *real = trainer->values + ff_head_place(&trainer->heads, tensors, t, index);
            for (size_t i = 0; i < slice; i++)
                ff_tensor_set(
                    tensor, index * slice + i,
                    (int32_t)ff_round_within(real[i] * tensor->scale + tensor->zero, limit));
        }
    }
}

static void round_vector(const int16_t *restrict row, int8_t *restrict vector, size_t width) {
    const int16_t top = INT8_MAX * FF_ROW_FINE;
    for (size_t from = 0; from < width; from += FF_SIZE_STEP)
        for (size_t c = 0; c < FF_SIZE_STEP; c++) {
            const int16_t held = row[from + c] < top ? row[from + c] : top;
            vector[from + c] = (int8_t)((int16_t)(held + FF_ROW_FINE / 2) >> 8);
        }
}

static void round_coefficients(const int16_t *row, int16_t *coefficients) {
    const int half = FF_COEFFICIENT_FINE / 2;
    for (size_t k = 0; k < FF_BASIS; k++)
        coefficients[k] = (int16_t)((row[k] + (row[k] < 0 ? -half : half)) / FF_COEFFICIENT_FINE);
}

typedef struct {
    const ff_trainer *trainer;
    const ff_tensor *rows;
    int threads;
} rounding;

static ff_error *round_rows(void *context, int thread) {
    const rounding *job = context;
    const size_t rows = job->rows->shape[0];
    const size_t width = job->rows->shape[1];
    for (size_t r = rows * thread / job->threads; r < rows * (thread + 1) / job->threads; r++) {
        const int16_t *row = job->trainer->rows + r * job->trainer->stride;
        if (job->rows->type == FF_INT8)
            round_vector(row, (int8_t *)job->rows->data + r * width, width);
        else
            round_coefficients(row, (int16_t *)job->rows->data + r * width);
    }
    return NULL;
}

ff_error *ff_trainer_weights(const ff_trainer *trainer, int threads, ff_weights **weights) {
    if (!*weights) FF_TRY(ff_weights_new(&trainer->model, weights));
    rounding job = {.trainer = trainer,
                    .rows = &(*weights)->tensors.items[0],
                    .threads = threads < FF_MAX_TRAINERS ? threads : FF_MAX_TRAINERS};
    FF_TRY(ff_parallel(job.threads, round_rows, &job));
    round_heads(trainer, &(*weights)->tensors);
    (*weights)->calibration_count = 0;
    ff_weights_prepare(*weights);
    return NULL;
}
