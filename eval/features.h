/* Evaluation for hot loops, in the instruction set of the file that includes it. The pattern
 * indices follow the moves, from both sides' view, so that a pass is an exchange. */
#pragma once
#include "base/simd.h"
#include "core/moves.h"
#include "eval/weights.h"

typedef struct {
    _Alignas(64) uint16_t mover[FF_MAX_PLACEMENTS];
    uint16_t opponent[FF_MAX_PLACEMENTS];
} ff_features;

enum { FF_INDEX_VECTORS = FF_MAX_PLACEMENTS / FF_LANES };

/* Adds the place values of `squares` to each placement's lane. */
FF_INLINE void ff_add_place_values(ff_v16 sum[FF_INDEX_VECTORS], const ff_pattern_set *set,
                                   uint64_t squares) {
    for (; squares; squares &= squares - 1) {
        const ff_v16 *values = (const ff_v16 *)set->place_value[__builtin_ctzll(squares)];
        FF_UNROLL for (int v = 0; v < FF_INDEX_VECTORS; v++) sum[v] += values[v];
    }
}

FF_INLINE void ff_features_init(ff_features *out, const ff_pattern_set *set, ff_board board) {
    ff_v16 mine[FF_INDEX_VECTORS] = {0}, theirs[FF_INDEX_VECTORS] = {0};
    for (int group = 0; group < 16; group++) {
        const ff_v16 *a = (const ff_v16 *)set->four_values[group][board.mover >> 4 * group & 15];
        const ff_v16 *b = (const ff_v16 *)set->four_values[group][board.opponent >> 4 * group & 15];
        FF_UNROLL for (int v = 0; v < FF_INDEX_VECTORS; v++) mine[v] += a[v], theirs[v] += b[v];
    }
    FF_UNROLL for (int v = 0; v < FF_INDEX_VECTORS; v++) {
        const ff_v16 shared = ((const ff_v16 *)set->empty_index)[v] - mine[v] - theirs[v];
        ((ff_v16 *)out->mover)[v] = shared - mine[v];
        ((ff_v16 *)out->opponent)[v] = shared - theirs[v];
    }
}

/* The features after a move that turns `flips`. `out` may be `in`. */
FF_INLINE void ff_features_play(ff_features *out, const ff_features *in, const ff_pattern_set *set,
                                int square, uint64_t flips) {
    ff_v16 turned[FF_INDEX_VECTORS] = {0};
    ff_add_place_values(turned, set, flips);
    FF_UNROLL for (int v = 0; v < FF_INDEX_VECTORS; v++) {
        const ff_v16 placed = ((const ff_v16 *)set->place_value[square])[v];
        const ff_v16 mover = ((const ff_v16 *)in->mover)[v];
        ((ff_v16 *)out->mover)[v] = ((const ff_v16 *)in->opponent)[v] - placed + turned[v];
        ((ff_v16 *)out->opponent)[v] = mover - placed - placed - turned[v];
    }
}

FF_INLINE void ff_features_pass(ff_features *out, const ff_features *in) {
    FF_UNROLL for (int v = 0; v < FF_INDEX_VECTORS; v++) {
        const ff_v16 mover = ((const ff_v16 *)in->mover)[v];
        ((ff_v16 *)out->mover)[v] = ((const ff_v16 *)in->opponent)[v];
        ((ff_v16 *)out->opponent)[v] = mover;
    }
}

/* The entries of the bias, discs and mobility. Returns their number. */
FF_INLINE int ff_scalar_entries(const ff_pattern_set *set, ff_board board, uint32_t entries[3]) {
    int count = 0;
    entries[count++] = set->bias_offset;
    if (set->discs_offset) entries[count++] = set->discs_offset + __builtin_popcountll(board.mover);
    if (set->mobility_offset) {
        const int last = FF_MOBILITY_STEPS - 1, mine = __builtin_popcountll(ff_moves(board));
        const int theirs = __builtin_popcountll(ff_moves(ff_board_pass(board)));
        entries[count++] = set->mobility_offset + FF_MOBILITY_STEPS * (mine < last ? mine : last) +
                           (theirs < last ? theirs : last);
    }
    return count;
}

/* Equals ff_pattern_set_lookups. */
FF_INLINE int ff_features_entries(const ff_features *features, const ff_pattern_set *set,
                                  ff_board board, uint32_t *restrict entries) {
    for (int i = 0; i < FF_MAX_PLACEMENTS; i++) entries[i] = set->offset[i] + features->mover[i];
    return set->placement_count + ff_scalar_entries(set, board, entries + set->placement_count);
}

FF_INLINE int ff_clamp_score(int score, int limit) {
    return score > limit ? limit : score < -limit ? -limit : score;
}

FF_INLINE int ff_patterns_score(const ff_weights *weights, const uint32_t *entries, int count,
                                int ply) {
    const int16_t *table = weights->tables + (size_t)ply * weights->set->entries;
    int sum = 0, i = 0;
    for (; i + 4 <= count; i += 4) {
        sum += table[entries[i]] + table[entries[i + 1]] + table[entries[i + 2]] +
               table[entries[i + 3]];
        __asm__("" : "+r"(sum)); /* vectorising this loop makes it slower */
    }
    for (; i < count; i++) sum += table[entries[i]];
    if (weights->scoring == FF_SCORING_PLAIN) return ff_clamp_score(sum, FF_MAX_SCORE);
    if (weights->scoring == FF_SCORING_ZEBRA) return (int16_t)sum;
    const int discs = (sum + (sum < 0 ? -FF_DISC / 2 : FF_DISC / 2)) / FF_DISC;
    return FF_DISC * ff_clamp_score(discs, weights->scoring == FF_SCORING_EDAX ? 63 : 64);
}

/* Sums the bytes of the vectors without widening each: whole words, and their upper bytes, are
 * summed apart, and the difference is the sum of the lower bytes. */
FF_INLINE void ff_sum_vectors(const uint16_t *vectors, const uint32_t *entries, int count,
                              const int width, ff_v16 *sum) {
#if FF_VECTOR_BYTES == 64
    if (width == 32) {
        typedef uint16_t half __attribute__((vector_size(32), may_alias));
        half words = {0}, upper = {0};
        _Pragma("GCC unroll 8") for (int i = 0; i < count; i++) {
            const half row = ((const half *)vectors)[entries[i]];
            words += row, upper += row >> 8;
        }
        sum[0] = (ff_v16)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)(words - (upper << 8))),
                                            (__m256i)upper, 1);
        return;
    }
#endif
    const int parts = width / 2 / FF_LANES;
    FF_UNROLL for (int v = 0; v < 2 * parts; v++) sum[v] = (ff_v16){0};
    _Pragma("GCC unroll 8") for (int i = 0; i < count; i++) {
        const ff_v16 *row = (const ff_v16 *)vectors + (size_t)entries[i] * parts;
        FF_UNROLL for (int v = 0; v < parts; v++) sum[v] += row[v], sum[parts + v] += row[v] >> 8;
    }
    FF_UNROLL for (int v = 0; v < parts; v++) sum[v] -= sum[parts + v] << 8;
}

/* `width` is the network's, as a constant, so that the sums stay in registers. */
FF_INLINE int ff_network_score(const ff_network *network, const uint32_t *entries, int count,
                               int ply, const int width) {
    enum { HALF = FF_LANES / 2, HIDDEN_VECTORS = FF_HIDDEN / HALF };
    const int vectors = width / FF_LANES, head = ff_head(ply);
    ff_v16 sum[FF_MAX_WIDTH / FF_LANES];
    ff_sum_vectors(network->entry_vectors, entries, count, width, sum);
    FF_UNROLL for (int v = 0; v < vectors; v++) sum[v] +=
        ((const ff_v16 *)network->bias[ply])[v] - (uint16_t)(128 * count);

    ff_v32 total = {0}, hidden[HIDDEN_VECTORS];
    uint32_t pairs[FF_MAX_WIDTH / 2];
    FF_UNROLL for (int v = 0; v < vectors; v++) {
        total += ff_multiply_add(sum[v], ((const ff_v16 *)network->direct[ply])[v]);
        ((ff_v16 *)pairs)[v] = ff_clamp16(sum[v], FF_MAX_ACTIVE);
    }
    __asm__("" : "+m"(pairs)); /* broadcasts from memory cost less than shuffles */
    FF_UNROLL for (int v = 0; v < HIDDEN_VECTORS; v++) hidden[v] =
        ((const ff_v32 *)network->hidden_bias[head])[v];
    _Pragma("GCC unroll 4") for (int c = 0; c < width / 2; c++) {
        const ff_v16 pair = (ff_v16)((ff_v32){0} + pairs[c]);
        const ff_v16 *weights = (const ff_v16 *)network->hidden_pairs[head][c];
        FF_UNROLL for (int v = 0; v < HIDDEN_VECTORS; v++) hidden[v] +=
            ff_multiply_add(pair, weights[v]);
    }
    FF_UNROLL for (int v = 0; v < HIDDEN_VECTORS; v++) total +=
        ff_multiply_add((ff_v16)ff_clamp32((ff_s32)hidden[v] >> FF_HIDDEN_SHIFT, FF_MAX_ACTIVE),
                        ((const ff_v16 *)network->out_pairs[head])[v]);
    const uint32_t output = ff_total(total) + (uint32_t)network->out_bias[ply];
    return ff_clamp_score((int32_t)output >> FF_OUTPUT_SHIFT, FF_MAX_SCORE);
}

FF_INLINE int ff_entries_score(const ff_weights *weights, const uint32_t *entries, int count,
                               int ply) {
    if (weights->model == FF_MODEL_PATTERNS) return ff_patterns_score(weights, entries, count, ply);
    return weights->network->width == 32
               ? ff_network_score(weights->network, entries, count, ply, 32)
               : ff_network_score(weights->network, entries, count, ply, 64);
}

/* Starts fetching the weights of the placements. They seldom fit in the caches, so a caller with
 * other work to do before ff_entries_score saves most of the wait. */
FF_INLINE void ff_entries_prefetch(const ff_weights *weights, const uint32_t *entries, int ply) {
    const ff_network *network = weights->network;
    const int16_t *table = network ? NULL : weights->tables + (size_t)ply * weights->set->entries;
    if (!network) {
        FF_UNROLL for (int i = 0; i < FF_MAX_PLACEMENTS; i++)
            __builtin_prefetch(table + entries[i]);
    } else if (network->width == 32) {
        FF_UNROLL for (int i = 0; i < FF_MAX_PLACEMENTS; i++)
            __builtin_prefetch(network->entry_vectors + (size_t)entries[i] * 16);
    } else {
        FF_UNROLL for (int i = 0; i < FF_MAX_PLACEMENTS; i++)
            __builtin_prefetch(network->entry_vectors + (size_t)entries[i] * 32);
    }
}

/* Equals ff_evaluate(weights, board), where `features` are those of `board`. */
static inline int ff_features_score(const ff_features *features, const ff_weights *weights,
                                    ff_board board) {
    _Alignas(64) uint32_t entries[FF_MAX_LOOKUPS];
    const int count = ff_features_entries(features, weights->set, board, entries);
    return ff_entries_score(weights, entries, count, ff_ply(board));
}
