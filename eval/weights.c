#include "eval/weights.h"
#include "base/memory.h"
#include "eval/weights_kernel.h"
#include <math.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

static bool allocate(ff_weights *weights, ff_weights_shape shape, int width) {
    const size_t rows = weights->set->rows, entries = weights->set->entries;
    if (shape != FF_ZERO_NETWORK) {
        weights->tables = ff_table_alloc(FF_PLIES * entries * sizeof(int16_t));
        if (shape == FF_ZERO_TABLES) return weights->tables;
        weights->coefficients = ff_table_alloc(rows * FF_BASIS * sizeof(int16_t));
        return weights->tables && weights->coefficients;
    }
    weights->model = FF_MODEL_NETWORK;
    ff_network *network = weights->network = ff_table_alloc(sizeof *network);
    if (!network) return false;
    network->width = width;
    network->vectors = ff_table_alloc(rows * width);
    network->entry_vectors = ff_table_alloc(entries * width);
    if (!network->vectors || !network->entry_vectors) return false;
    memset(network->entry_vectors, 128, entries * width);
    return true;
}

ff_error *ff_weights_new(const char *set_text, ff_weights_shape shape, int width,
                         ff_weights **out) {
    if (shape == FF_ZERO_NETWORK && width != 32 && width != 64)
        return FF_FAIL("a network is 32 or 64 wide, not %d", width);
    ff_weights *weights = calloc(1, sizeof *weights);
    if (!weights) return FF_NO_MEMORY();
    ff_error *error = ff_pattern_set_parse(set_text, &weights->set);
    if (!error && !allocate(weights, shape, width)) error = FF_NO_MEMORY();
    if (error) ff_weights_free(weights);
    *out = error ? NULL : weights;
    return error;
}

void ff_weights_free(ff_weights *weights) {
    if (!weights) return;
    if (weights->network) {
        ff_table_free(weights->network->vectors);
        ff_table_free(weights->network->entry_vectors);
    }
    ff_table_free(weights->network);
    ff_table_free(weights->tables);
    ff_table_free(weights->coefficients);
    ff_pattern_set_free(weights->set);
    free(weights->lineage);
    free(weights->source);
    free(weights);
}

void ff_basis(int16_t basis[FF_PLIES][FF_BASIS]) {
    for (int ply = 0; ply < FF_PLIES; ply++)
        for (int k = 0; k < FF_BASIS; k++)
            basis[ply][k] = (int16_t)lround(FF_BASIS_ONE *
                                            (k ? 1.4 * pow(0.8, k) * cos(M_PI * k * ply / 60) : 1));
}

static void pair_up(const int8_t *restrict lower, const int8_t *restrict upper,
                    uint16_t *restrict words) {
    for (int c = 0; c < 16; c++) words[c] = (uint16_t)((lower[c] + 128) | (upper[c] + 128) << 8);
}

static void prepare_network(ff_network *network, const ff_pattern_set *set) {
    const size_t width = (size_t)network->width;
    for (size_t entry = 0; entry < set->entries; entry++) {
        const int8_t *row = network->vectors + set->row_of[entry] * width;
        for (size_t c = 0; c < width / 2; c += 16)
            pair_up(row + c, row + width / 2 + c, network->entry_vectors + entry * width / 2 + c);
    }
    for (int head = 0; head < FF_HEADS; head++)
        for (int j = 0; j < FF_HIDDEN; j++) {
            network->out_pairs[head][j][0] = network->out[head][j];
            for (size_t c = 0; c < width; c++)
                network->hidden_pairs[head][c / 2][j][c % 2] = network->hidden[head][c][j];
        }
}

void ff_weights_prepare(ff_weights *weights) {
    if (weights->network) prepare_network(weights->network, weights->set);
    if (weights->coefficients) FF_KERNEL_PICK(ff_weights_kernel)->expand(weights);
}

const char *ff_model_name(ff_model model) {
    return model == FF_MODEL_NETWORK ? "network" : "patterns";
}

ff_error *ff_model_parse(const char *name, ff_model *model) {
    for (*model = FF_MODEL_PATTERNS; *model <= FF_MODEL_NETWORK; ++*model)
        if (strcasecmp(name, ff_model_name(*model)) == 0) return NULL;
    *model = FF_MODEL_PATTERNS;
    return FF_USAGE("unknown model '%.60s'; use patterns or network", name);
}

int ff_evaluate(const ff_weights *weights, ff_board board) {
    return FF_KERNEL_PICK(ff_weights_kernel)->evaluate(weights, board);
}
