/* A node's moves, and how promising they look without the evaluator. */
#pragma once
#include "search/kernel/last_empties.h"

/* A rank is a priority above a square, so that ranks never tie. */
FF_INLINE int rank_of(int priority, int square) {
    return priority * 64 + square;
}

FF_INLINE int square_of(int rank) {
    return rank & 63;
}

/* Removes the highest of `count` ranks, and returns it. */
FF_INLINE int take_best(int *ranks, int count) {
    int best = ranks[count - 1];
    for (int i = 0; i < count - 1; i++) {
        const int rank = ranks[i];
        ranks[i] = ff_min(rank, best);
        best = ff_max(rank, best);
    }
    return best;
}

FF_INLINE uint64_t neighbours(uint64_t squares) {
    const uint64_t beside =
        (squares << 1 & ~0x0101010101010101U) | (squares >> 1 & ~0x8080808080808080U);
    const uint64_t row = squares | beside;
    return beside | row << 8 | row >> 8;
}

FF_INLINE int square_merit(int square) {
    // clang-format off
    static const uint8_t kinds[64] = {
        0, 1, 2, 3, 3, 2, 1, 0,
        1, 4, 5, 5, 5, 5, 4, 1,
        2, 5, 6, 6, 6, 6, 5, 2,
        3, 5, 6, 6, 6, 6, 5, 3,
        3, 5, 6, 6, 6, 6, 5, 3,
        2, 5, 6, 6, 6, 6, 5, 2,
        1, 4, 5, 5, 5, 5, 4, 1,
        0, 1, 2, 3, 3, 2, 1, 0};
    // clang-format on
    /* Corner, C, A and B squares, X square, second ring, middle. */
    static const int8_t merit[] = {30, 6, 12, 10, 2, 7, 10};
    return merit[kinds[square]];
}

/* Fastest first: a move is promising if it leaves few replies, now and later, or fills a hole.
 * The weights here and in ordering.h were set by node counts. */
FF_INLINE int promise(ff_board next, uint64_t replies, int square) {
    const uint64_t empty = empty_squares(next), frontier = neighbours(empty);
    return square_merit(square) - 16 * __builtin_popcountll(replies) -
           32 * __builtin_popcountll(replies & FF_CORNERS) -
           4 * __builtin_popcountll(neighbours(next.opponent) & empty) +
           8 * !(frontier & ff_bit(square)) - 2 * __builtin_popcountll(next.opponent & frontier);
}
