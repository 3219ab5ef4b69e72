#include "measure/blind.h"
#include "base/memory.h"
#include <math.h>
#include <string.h>

/* What a feature gives, summed over its placements and over the positions of each ply. A model of
 * tables has one channel. */
typedef struct {
    int64_t positions[FF_PLIES];
    int64_t sums[FF_PLIES][FF_MAX_WIDTH];
} totals;

static void add_entry(const ff_weights *weights, uint32_t entry, int ply, int64_t *sums) {
    if (!weights->network) {
        sums[0] += weights->tables[(size_t)ply * weights->set->entries + entry];
        return;
    }
    const size_t width = (size_t)weights->model.layers.width;
    const int8_t *vectors = weights->tensors.items[0].data;
    const int8_t *row =
        vectors + (ff_model_first_row(&weights->model, ply) + weights->set->row_of[entry]) * width;
    for (size_t channel = 0; channel < width; channel++) sums[channel] += row[channel];
}

static void add_up(const ff_weights *weights, const ff_feature *feature,
                   const ff_positions *positions, totals *total) {
    for (size_t i = 0; i < positions->count; i++) {
        const ff_board board = positions->rows[i].board;
        const int ply = ff_ply(board);
        uint32_t entries[FF_ENTRIES_ROOM];
        ff_feature_set_look_up(weights->set, board, entries);
        for (int placement = 0; placement < feature->placements; placement++)
            add_entry(weights, entries[feature->first_lookup + placement], ply, total->sums[ply]);
        total->positions[ply]++;
    }
}

static double mean_at(const totals *total, int ply, int channel) {
    int nearest = -1;
    for (int other = 0; other < FF_PLIES; other++) {
        const bool nearer = nearest < 0 || abs(other - ply) < abs(nearest - ply);
        if (total->positions[other] && nearer) nearest = other;
    }
    return nearest < 0 ? 0
                       : (double)total->sums[nearest][channel] / (double)total->positions[nearest];
}

/* The mean of one placement's row, over the positions of all plies. */
static int8_t mean_value(const totals *total, const ff_feature *feature, int channel) {
    int64_t sum = 0;
    int64_t positions = 0;
    for (int ply = 0; ply < FF_PLIES; ply++) {
        sum += total->sums[ply][channel];
        positions += total->positions[ply];
    }
    return (int8_t)lround((double)sum / fmax(1, (double)positions) / feature->placements);
}

/* Every row becomes the mean one, which keeps a group's sum where its ReLU expects it. A row serves
 * many plies, and is too coarse for a mean, so what is left of each ply's goes into the bias. */
static ff_error *blind_network(const ff_weights *weights, const ff_feature *feature,
                               const totals *total, ff_weights **out) {
    FF_TRY(ff_weights_copy(weights, out));
    const int width = weights->model.layers.width;
    int8_t mean[FF_MAX_WIDTH] = {0};
    for (int channel = 0; channel < width; channel++)
        mean[channel] = mean_value(total, feature, channel);
    int8_t *vectors = (*out)->tensors.items[0].data;
    for (size_t phase = 0; phase < (size_t)weights->model.layers.phases; phase++) {
        const size_t first = phase * weights->model.rows + feature->first_row;
        for (size_t row = first; row < first + feature->rows; row++)
            memcpy(vectors + row * width, mean, (size_t)width);
    }
    int16_t *bias = ff_tensors_find(&(*out)->tensors, "bias")->data;
    for (int ply = 0; ply < FF_PLIES; ply++)
        for (int channel = 0; channel < width; channel++)
            bias[ply * width + channel] += (int16_t)(lround(mean_at(total, ply, channel)) -
                                                     feature->placements * mean[channel]);
    ff_weights_prepare(*out);
    return NULL;
}

/* The result is a model of tables, since a linear one cannot hold any value at any ply. */
static ff_error *blind_tables(const ff_weights *weights, const ff_feature *feature,
                              const totals *total, ff_weights **out) {
    ff_model model = weights->model;
    model.layers.kind = FF_TABLES;
    FF_TRY(ff_weights_new(&model, out));
    (*out)->scoring = weights->scoring;
    memcpy((*out)->tables, weights->tables, ff_tensor_bytes(&(*out)->tensors.items[0]));
    for (int ply = 0; ply < FF_PLIES; ply++) {
        const int16_t mean = (int16_t)lround(mean_at(total, ply, 0) / feature->placements);
        int16_t *table = (*out)->tables + (size_t)ply * model.entries + feature->offset;
        for (uint32_t index = 0; index < feature->size; index++) table[index] = mean;
    }
    return NULL;
}

ff_error *ff_weights_blind(const ff_weights *weights, const ff_feature *feature,
                           const ff_positions *positions, ff_weights **out) {
    *out = NULL;
    FF_SCOPED totals *total = FF_OWN(calloc(1, sizeof *total));
    if (!total) return FF_NO_MEMORY();
    add_up(weights, feature, positions, total);
    if (weights->network) return blind_network(weights, feature, total, out);
    return blind_tables(weights, feature, total, out);
}
