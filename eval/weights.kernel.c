#include "eval/indices.h"
#include "eval/network_forward.h"
#include "eval/touch.h"
#include "eval/weights_kernel.h"

enum { EXPANDED_AT_ONCE = 1024 };

static int tables_score(const ff_weights *weights, const uint32_t *entries, int ply) {
    const int16_t *table = weights->tables + (size_t)ply * weights->set->entries;
    const int count = weights->set->lookups;
    int sum = 0;
    int i = 0;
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

FF_INLINE ff_network_shape plain_shape(int stride) {
    return (ff_network_shape){.stride = stride, .dense_count = 1, .units = {32}};
}

FF_INLINE ff_network_shape grouped_shape(int stride) {
    return (ff_network_shape){.stride = stride, .grouped = true, .dense_count = 1, .units = {16}};
}

FF_INLINE int network_score(const ff_network *network, const uint32_t *entries, int ply,
                            const ff_readout *readout, int *reading) {
    switch (network->kernel) {
    case FF_PLAIN_32:
        return ff_network_forward(network, plain_shape(32), entries, ply, readout, reading);
    case FF_PLAIN_64:
        return ff_network_forward(network, plain_shape(64), entries, ply, readout, reading);
    case FF_PLAIN_96:
        return ff_network_forward(network, plain_shape(96), entries, ply, readout, reading);
    case FF_PLAIN_128:
        return ff_network_forward(network, plain_shape(128), entries, ply, readout, reading);
    case FF_GROUPED_32:
        return ff_network_forward(network, grouped_shape(32), entries, ply, readout, reading);
    case FF_GROUPED_64:
        return ff_network_forward(network, grouped_shape(64), entries, ply, readout, reading);
    default:
        return ff_network_forward(network, network->shape, entries, ply, readout, reading);
    }
}

int FF_KERNEL(ff_entries_score)(const ff_weights *weights, const uint32_t *entries, int ply,
                                const ff_readout *readout, int *reading) {
    if (!weights->network) return tables_score(weights, entries, ply);
    return ff_clamp_score(network_score(weights->network, entries, ply, readout, reading),
                          FF_MAX_SCORE);
}

FF_INLINE void fetch_line(const char *address) {
    if (FF_MUST_TOUCH)
        (void)*(const volatile char *)address;
    else
        __builtin_prefetch(address);
}

FF_INLINE void fetch_span(const char *address, size_t span) {
    for (size_t at = 0; at < span; at += FF_CACHE_LINE) fetch_line(address + at);
}

/* Fetches the first `span` bytes of what each entry has at a multiple of `stride`. Blocks of a
 * fixed size unroll into less code than a loop of any length does. */
FF_INLINE void prefetch(const void *base, size_t stride, size_t span, const uint32_t *entries,
                        int count) {
    enum { BLOCK = 16 };
    const uint32_t *end = entries + count;
    for (; end - entries >= BLOCK; entries += BLOCK) {
#pragma GCC unroll 16
        for (int i = 0; i < BLOCK; i++) fetch_span((const char *)base + entries[i] * stride, span);
    }
#pragma GCC unroll 1
    for (; entries < end; entries++) fetch_span((const char *)base + *entries * stride, span);
}

void FF_KERNEL(ff_entries_prefetch)(const ff_weights *weights, const uint32_t *entries, int ply) {
    const ff_network *network = weights->network;
    const int count = weights->set->lookups;
    if (!network) {
        const int16_t *table = weights->tables + (size_t)ply * weights->set->entries;
        prefetch(table, sizeof *table, 1, entries, count);
        return;
    }
    const size_t stride = (size_t)network->shape.stride;
    const uint8_t *rows = network->vectors_of[ply];
    if (FF_MUST_TOUCH) {
        uint32_t places[FF_ENTRIES_ROOM];
        ff_touch_rows(rows, stride, entries, count, places);
        return;
    }
    /* The usual strides are constants, so that a shift finds each row. */
    if (stride == FF_CACHE_LINE)
        prefetch(rows, FF_CACHE_LINE, 1, entries, count);
    else if (stride == FF_CACHE_LINE / 2)
        prefetch(rows, FF_CACHE_LINE / 2, 1, entries, count);
    else if (stride <= 2 * (size_t)FF_CACHE_LINE)
        prefetch(rows, stride, 2 * (size_t)FF_CACHE_LINE, entries, count);
    else
        prefetch(rows, stride, stride, entries, count);
}

static void look_up(const ff_feature_set *set, ff_board board, uint32_t entries[FF_ENTRIES_ROOM]) {
    ff_indices indices;
    ff_indices_init(&indices, set, board);
    ff_indices_look_up(&indices, set, board, ff_moves(board), entries);
}

static int evaluate(const ff_weights *weights, ff_board board) {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    look_up(weights->set, board, entries);
    /* Asking for all rows first keeps more of them on their way at once than summing them does. */
    if (weights->network) ff_entries_prefetch(weights, entries, ff_ply(board));
    return ff_entries_score(weights, entries, ff_ply(board));
}

static void channels(const ff_weights *weights, ff_board board, float *out) {
    const ff_network *network = weights->network;
    const int ply = ff_ply(board);
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    _Alignas(64) int16_t sum[FF_MAX_WIDTH] = {0};
    look_up(weights->set, board, entries);
    ff_network_sum(network, network->shape, entries, ply, sum);
    const int16_t *bias = network->bias + ply * network->shape.stride;
    for (size_t c = 0; c < (size_t)weights->model.layers.width; c++) {
        const size_t place = ff_place_of_channel(network, c);
        const int16_t biased = (int16_t)(sum[place] + bias[place]);
        out[c] = (float)(biased > 0 ? ff_clamp_score(biased, FF_MAX_ACTIVE) : 0) / FF_SUM_SCALE;
    }
}

/* The coefficients of some entries are gathered into columns, which every ply then sweeps. */
static void expand_some(ff_weights *weights, int16_t basis[FF_PLIES][FF_BASIS], uint32_t first,
                        int count) {
    const ff_feature_set *set = weights->set;
    const int16_t *coefficients = weights->tensors.items[0].data;
    int16_t columns[FF_BASIS][EXPANDED_AT_ONCE];
    for (int i = 0; i < count; i++)
        for (int k = 0; k < FF_BASIS; k++)
            columns[k][i] = coefficients[(size_t)set->row_of[first + i] * FF_BASIS + k];
    for (int ply = 0; ply < FF_PLIES; ply++) {
        int16_t *restrict out = weights->tables + (size_t)ply * set->entries + first;
        for (int i = 0; i < count; i++) {
            int sum = FF_BASIS_ONE / 2;
#pragma GCC unroll 8
            for (int k = 0; k < FF_BASIS; k++) sum += columns[k][i] * basis[ply][k];
            out[i] = (int16_t)ff_clamp_score(sum >> FF_BASIS_SHIFT, INT16_MAX);
        }
    }
}

static void expand(ff_weights *weights) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    for (uint32_t first = 0; first < weights->set->entries; first += EXPANDED_AT_ONCE) {
        const uint32_t left = weights->set->entries - first;
        expand_some(weights, basis, first, left < EXPANDED_AT_ONCE ? (int)left : EXPANDED_AT_ONCE);
    }
}

const ff_weights_kernel FF_KERNEL(ff_weights_kernel) = {
    .look_up = look_up, .evaluate = evaluate, .channels = channels, .expand = expand};
