#include "eval/features.h"
#include "eval/weights_kernel.h"

static int evaluate(const ff_weights *weights, ff_board board) {
    ff_features features;
    ff_features_init(&features, weights->set, board);
    return ff_features_score(&features, weights, board);
}

enum { BLOCK = 1024 };

static void expand(ff_weights *weights) {
    const ff_pattern_set *set = weights->set;
    int16_t basis[FF_PLIES][FF_BASIS], columns[FF_BASIS][BLOCK];
    ff_basis(basis);
    for (uint32_t first = 0; first < set->entries; first += BLOCK) {
        const int count = set->entries - first < BLOCK ? (int)(set->entries - first) : BLOCK;
        for (int i = 0; i < count; i++)
            for (int k = 0; k < FF_BASIS; k++)
                columns[k][i] =
                    weights->coefficients[(size_t)set->row_of[first + i] * FF_BASIS + k];
        for (int ply = 0; ply < FF_PLIES; ply++) {
            int16_t *restrict out = weights->tables + (size_t)ply * set->entries + first;
            for (int i = 0; i < count; i++) {
                int sum = FF_BASIS_ONE / 2;
                FF_UNROLL for (int k = 0; k < FF_BASIS; k++) sum += columns[k][i] * basis[ply][k];
                out[i] = (int16_t)ff_clamp_score(sum >> FF_BASIS_SHIFT, INT16_MAX);
            }
        }
    }
}

const ff_weights_kernel FF_KERNEL(ff_weights_kernel) = {evaluate, expand};
