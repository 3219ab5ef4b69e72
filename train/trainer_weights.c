/* Between the trainer's model and the weights that play. */
#include "base/memory.h"
#include "train/trainer_model.h"
#include <cblas.h>
#include <math.h>
#include <string.h>

#define WARM_PACE 0.02f /* as if each row had had 2,500 visits */

/* A trained coefficient has this many steps for each of a played one. */
#define COEFFICIENT_FINE (FF_BASIS_SCALE * FF_ROW_FINE / (FF_TARGET_DISCS * FF_DISC))

static float rounded(float value, float limit) {
    return isnan(value) ? 0 : fmaxf(-limit, fminf(limit, rintf(value)));
}

static void convert16(float *trained, int16_t *played, int count, float scale, bool to_played) {
    for (int i = 0; i < count; i++)
        if (to_played)
            played[i] = (int16_t)rounded(trained[i] * scale, INT16_MAX);
        else
            trained[i] = (float)played[i] / scale;
}

/* A bias also carries the half that makes the shift after it round to nearest. */
static void convert32(float *trained, int32_t *played, int count, float scale, int shift,
                      bool to_played) {
    const float half = (float)(1 << (shift - 1));
    for (int i = 0; i < count; i++)
        if (to_played)
            played[i] = (int32_t)rounded(trained[i] * scale + half, 1e9f);
        else
            trained[i] = ((float)played[i] - half) / scale;
}

static void convert_heads(ff_head_values *heads, ff_network *network, bool to_played) {
    const float output = FF_TARGET_DISCS * FF_DISC << FF_OUTPUT_SHIFT;
    const float hidden = FF_HIDDEN_SCALE * (1 << FF_HIDDEN_SHIFT);
    const int width = network->width;
    for (int ply = 0; ply < FF_PLIES; ply++) {
        ff_head_values *head = &heads[ff_head(ply)];
        const int p = ply - 4 * ff_head(ply);
        convert16(head->bias[p], network->bias[ply], width, FF_SUM_SCALE, to_played);
        convert16(head->direct[p], network->direct[ply], width, output / FF_SUM_SCALE, to_played);
        convert32(&head->out_bias[p], &network->out_bias[ply], 1, output, FF_OUTPUT_SHIFT,
                  to_played);
    }
    for (int h = 0; h < FF_HEADS; h++) {
        for (int c = 0; c < width; c++)
            convert16(heads[h].hidden[c], network->hidden[h][c], FF_HIDDEN, hidden / FF_SUM_SCALE,
                      to_played);
        convert32(heads[h].hidden_bias, network->hidden_bias[h], FF_HIDDEN, hidden, FF_HIDDEN_SHIFT,
                  to_played);
        convert16(heads[h].out, network->out[h], FF_HIDDEN, output / FF_HIDDEN_SCALE, to_played);
    }
}

typedef struct {
    const ff_trainer *trainer;
    ff_weights *weights;
    int threads;
} rounding;

static void round_vector(const int16_t *restrict row, int8_t *restrict vector) {
    for (int c = 0; c < 32; c++) {
        const int16_t held = row[c] < 127 * FF_ROW_FINE ? row[c] : 127 * FF_ROW_FINE;
        vector[c] = (int8_t)((int16_t)(held + FF_ROW_FINE / 2) >> 8);
    }
}

static ff_error *round_rows(void *context, int thread) {
    const rounding *job = context;
    const size_t rows = job->trainer->set->rows, width = (size_t)job->trainer->width;
    for (size_t r = rows * thread / job->threads; r < rows * (thread + 1) / job->threads; r++) {
        const int16_t *row = job->trainer->rows + r * width;
        for (size_t c = 0; job->weights->network && c < width; c += 32)
            round_vector(row + c, job->weights->network->vectors + r * width + c);
        for (size_t k = 0; job->weights->coefficients && k < FF_BASIS; k++)
            job->weights->coefficients[r * FF_BASIS + k] =
                (int16_t)((row[k] + (row[k] < 0 ? -4 : 4)) / (int)COEFFICIENT_FINE);
    }
    return NULL;
}

ff_error *ff_trainer_weights(const ff_trainer *trainer, int threads, ff_weights **weights) {
    const bool network = trainer->model == FF_MODEL_NETWORK;
    if (!*weights)
        FF_TRY(ff_weights_new(trainer->set->text, network ? FF_ZERO_NETWORK : FF_ZERO_COEFFICIENTS,
                              trainer->width, weights));
    rounding job = {trainer, *weights, threads < FF_MAX_TRAINERS ? threads : FF_MAX_TRAINERS};
    FF_TRY(ff_parallel(job.threads, round_rows, &job));
    if (network) convert_heads(trainer->core->heads, (*weights)->network, true);
    (*weights)->calibration_count = 0;
    ff_weights_prepare(*weights);
    return NULL;
}

/* The least-squares map from a weight's values over plies 0..59 to its coefficients. */
static void projection(float map[FF_BASIS][FF_PLIES]) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    double system[FF_BASIS][FF_BASIS + FF_PLIES] = {{0}};
    for (int k = 0; k < FF_BASIS; k++)
        for (int ply = 0; ply < FF_PLIES - 1; ply++) {
            const double value = system[k][FF_BASIS + ply] = (double)basis[ply][k] / FF_BASIS_ONE;
            for (int m = 0; m < FF_BASIS; m++) system[k][m] += value * basis[ply][m] / FF_BASIS_ONE;
        }
    for (int k = 0; k < FF_BASIS; k++) /* nearly diagonal, so it needs no pivoting */
        for (int m = 0; m < FF_BASIS; m++)
            if (m != k)
                cblas_daxpy(FF_BASIS + FF_PLIES, -system[m][k] / system[k][k], system[k], 1,
                            system[m], 1);
    for (int k = 0; k < FF_BASIS; k++)
        for (int ply = 0; ply < FF_PLIES; ply++)
            map[k][ply] = (float)(system[k][FF_BASIS + ply] / system[k][k]);
}

static void project_tables(ff_trainer *trainer, const ff_weights *weights) {
    enum { BLOCK = 256 };
    const ff_pattern_set *set = weights->set;
    float map[FF_BASIS][FF_PLIES], values[FF_PLIES][BLOCK] = {{0}}, fitted[FF_BASIS][BLOCK];
    projection(map);
    for (size_t first = 0; first < set->entries; first += BLOCK) {
        const size_t count = set->entries - first < BLOCK ? set->entries - first : BLOCK;
        for (size_t ply = 0; ply < FF_PLIES; ply++)
            for (size_t i = 0; i < count; i++)
                values[ply][i] = weights->tables[ply * set->entries + first + i];
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, FF_BASIS, BLOCK, FF_PLIES,
                    COEFFICIENT_FINE, map[0], FF_PLIES, values[0], BLOCK, 0, fitted[0], BLOCK);
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < FF_BASIS; k++)
                trainer->rows[(size_t)set->row_of[first + i] * trainer->width + k] =
                    (int16_t)rounded(fitted[k][i], INT16_MAX);
    }
}

ff_error *ff_trainer_from(const ff_weights *weights, ff_trainer **out) {
    const ff_network *network = weights->network;
    const ff_trainer_shape shape = {weights->model, weights->set->text,
                                    network ? network->width : 0, 0};
    FF_TRY(ff_trainer_new(&shape, out));
    ff_trainer *trainer = *out;
    const size_t width = (size_t)trainer->width;
    for (size_t r = 0; r < weights->set->rows; r++) {
        trainer->paces[r] = WARM_PACE;
        for (size_t c = 0; network && c < width; c++)
            trainer->rows[r * width + c] = (int16_t)(network->vectors[r * width + c] * FF_ROW_FINE);
        for (size_t k = 0; weights->coefficients && k < FF_BASIS; k++)
            trainer->rows[r * width + k] = (int16_t)rounded(
                (float)weights->coefficients[r * FF_BASIS + k] * COEFFICIENT_FINE, INT16_MAX);
    }
    if (network)
        convert_heads(trainer->core->heads, weights->network, false);
    else if (!weights->coefficients)
        project_tables(trainer, weights);
    return NULL;
}
