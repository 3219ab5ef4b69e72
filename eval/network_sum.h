/* The first step of a network's forward pass: the sum of a board's rows. */
#pragma once
#include "base/simd.h"
#include "eval/network.h"

/* The most vectors of a row that are summed at once. Each takes two registers, or five with groups.
 */
enum { FF_SUM_VECTORS = 6, FF_GROUPED_VECTORS = 2 };

/* For a loop whose length becomes a constant once it is inlined. clang unrolls those by itself;
 * given a count, it unrolls before inlining, and then keeps the sums in memory. */
#ifdef __clang__
#define FF_UNROLL_VECTORS
#else
#define FF_UNROLL_VECTORS _Pragma("GCC unroll 8")
#endif

/* Browsers load all that an unrolled body needs at its start, and then run out of registers. */
#ifdef __wasm__
#define FF_UNROLL_ROWS _Pragma("GCC unroll 1")
#else
#define FF_UNROLL_ROWS _Pragma("GCC unroll 8")
#endif

FF_INLINE void ff_add_row(const uint8_t *row, const int vectors, ff_v16 *words, ff_v16 *upper) {
    FF_UNROLL_VECTORS
    for (int v = 0; v < vectors; v++) {
        const ff_v16 loaded = ((const ff_v16 *)row)[v];
        words[v] += loaded;
        upper[v] += loaded >> 8;
    }
}

/* Sums `vectors` vectors of each entry's bytes, from `rows` on, without widening them: whole words
 * and their upper bytes are summed apart, and the difference is the sum of the lower bytes.
 * `with_tail` adds FF_STRIDE_STEP bytes more, which end a row where a vector is longer than that.
 * They go in the same loop, so that both of a row's cache lines are waited for together. */
FF_INLINE void ff_sum_block(const uint8_t *rows, const uint32_t *entries, int count, int stride,
                            const int vectors, const bool with_tail, int16_t *even, int16_t *odd) {
    typedef uint16_t tail __attribute__((vector_size(FF_STRIDE_STEP), aligned(2), may_alias));
    ff_v16 words[FF_SUM_VECTORS] = {0};
    ff_v16 upper[FF_SUM_VECTORS] = {0};
    tail tail_words = {0};
    tail tail_upper = {0};
    FF_UNROLL_ROWS
    for (int i = 0; i < count; i++) {
        const ff_v16 *row = (const ff_v16 *)(rows + (size_t)entries[i] * stride);
        ff_add_row((const uint8_t *)row, vectors, words, upper);
        if (!with_tail) continue;
        tail_words += *(const tail *)(row + vectors);
        tail_upper += *(const tail *)(row + vectors) >> 8;
    }
    FF_UNROLL_VECTORS
    for (int v = 0; v < vectors; v++) {
        ((ff_v16 *)even)[v] = words[v] - (upper[v] << 8);
        ((ff_v16 *)odd)[v] = upper[v];
    }
    if (!with_tail) return;
    *(tail *)((ff_v16 *)even + vectors) = tail_words - (tail_upper << 8);
    *(tail *)((ff_v16 *)odd + vectors) = tail_upper;
}

FF_INLINE void ff_sum_rows(const uint8_t *rows, const uint32_t *entries, int count, int stride,
                           int16_t *sum) {
    int done = 0; /* bytes of each row */
#define SUM_BLOCK(vectors, with_tail)                                                              \
    ff_sum_block(rows + done, entries, count, stride, (vectors), (with_tail), sum + done / 2,      \
                 sum + (stride + done) / 2)
    if (FF_VECTOR_BYTES < FF_STRIDE_STEP && stride == FF_SUM_VECTORS * FF_VECTOR_BYTES) {
        SUM_BLOCK(FF_SUM_VECTORS, false); /* short vectors would take two passes over the rows */
        return;
    }
    for (; done + 4 * FF_VECTOR_BYTES <= stride; done += 4 * FF_VECTOR_BYTES) SUM_BLOCK(4, false);
    const int left = (stride - done) / FF_VECTOR_BYTES;
    const bool has_tail = FF_VECTOR_BYTES > FF_STRIDE_STEP && stride % FF_VECTOR_BYTES;
    if (left == 3) SUM_BLOCK(3, has_tail);
    if (left == 2) SUM_BLOCK(2, has_tail);
    if (left == 1) SUM_BLOCK(1, has_tail);
    if (left == 0 && has_tail) SUM_BLOCK(0, true);
#undef SUM_BLOCK
}

/* As ff_sum_block, for `bytes` of each row, with groups. The upper bytes are the odd channels, and
 * are summed apart in any case, so a group costs only its ReLU. */
FF_INLINE void ff_sum_grouped_block(const ff_network *network, const uint8_t *rows,
                                    const uint32_t *entries, int stride, const int bytes,
                                    int16_t *even, int16_t *odd) {
    const int vectors = (bytes + FF_VECTOR_BYTES - 1) / FF_VECTOR_BYTES; /* the last may overrun */
    const uint8_t *next = network->groups.order;
    ff_v16 words[FF_GROUPED_VECTORS] = {0};
    ff_v16 upper[FF_GROUPED_VECTORS] = {0};
    ff_v16 lift[FF_GROUPED_VECTORS] = {0}; /* what the groups' ReLUs add */
    for (int kind = 0; kind < FF_GROUP_KINDS; kind++) {
        const int members = network->groups.members[kind];
        ff_v16 parts[FF_GROUPS_OF_A_KIND][FF_GROUPED_VECTORS] = {0};
        for (int member = 0; member < members; member++) {
            FF_UNROLL_VECTORS
            for (int g = 0; g < FF_GROUPS_OF_A_KIND; g++)
                ff_add_row(rows + (size_t)entries[*next++] * stride, vectors, words, parts[g]);
        }
        const ff_v16 zero = (ff_v16){0} + (uint16_t)(members * FF_BYTE_BIAS);
        FF_UNROLL_VECTORS
        for (int g = 0; g < FF_GROUPS_OF_A_KIND; g++) {
            FF_UNROLL_VECTORS
            for (int v = 0; v < vectors; v++) {
                upper[v] += parts[g][v];
                lift[v] += ff_excess(zero, parts[g][v]);
            }
        }
    }
    for (; next < network->groups.order + network->lookups; next++)
        ff_add_row(rows + (size_t)entries[*next] * stride, vectors, words, upper);
    FF_UNROLL_VECTORS
    for (int v = 0; v < vectors; v++) {
        const ff_v16 evens = words[v] - (upper[v] << 8);
        const ff_v16 odds = upper[v] + lift[v];
        const size_t wanted = bytes < FF_VECTOR_BYTES * (v + 1) ? FF_STRIDE_STEP : FF_VECTOR_BYTES;
        memcpy(even + v * FF_LANES, &evens, wanted);
        memcpy(odd + v * FF_LANES, &odds, wanted);
    }
}

FF_INLINE void ff_sum_grouped_rows(const ff_network *network, const uint8_t *rows,
                                   const uint32_t *entries, int stride, int16_t *sum) {
    enum { BLOCK = FF_GROUPED_VECTORS * FF_VECTOR_BYTES };
    int done = 0; /* bytes of each row */
#define SUM_BLOCK(bytes)                                                                           \
    ff_sum_grouped_block(network, rows + done, entries, stride, (bytes), sum + done / 2,           \
                         sum + (stride + done) / 2)
    for (; done + BLOCK <= stride; done += BLOCK) SUM_BLOCK(BLOCK);
    FF_UNROLL_VECTORS
    for (int left = FF_STRIDE_STEP; left < BLOCK; left += FF_STRIDE_STEP)
        if (stride - done == left) SUM_BLOCK(left);
#undef SUM_BLOCK
}

/* The sum, still without its bias. */
FF_INLINE void ff_network_sum(const ff_network *network, const ff_network_shape shape,
                              const uint32_t *entries, int ply, int16_t *sum) {
    const uint8_t *rows = network->vectors_of[ply];
    if (shape.grouped)
        ff_sum_grouped_rows(network, rows, entries, shape.stride, sum);
    else
        ff_sum_rows(rows, entries, network->lookups, shape.stride, sum);
}
