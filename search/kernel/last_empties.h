/* The last few empties, with no table and no sorting. Scores are in discs, and the window is null:
 * a result above `alpha` is a lower bound, and any other an upper bound. */
#pragma once
#include "search/kernel/stability.h"

enum { NO_SCORE = -66 };

FF_INLINE uint64_t empty_squares(ff_board board) {
    return ~(board.mover | board.opponent);
}

FF_INLINE uint64_t quadrant_of(int square) {
    return (uint64_t)0x0f0f0f0f << (square & 36);
}

/* The quadrants with an odd number of empties, where the mover may hope for the last move. */
FF_INLINE uint64_t odd_quadrants(ff_board board) {
    uint64_t parity = empty_squares(board);
    parity ^= parity >> 1, parity ^= parity >> 2, parity ^= parity >> 8, parity ^= parity >> 16;
    return (parity & 0x0000001100000011U) * 0x0f0f0f0f;
}

/* The result for the owner of `discs`, whose opponent is to move on the last square. */
FF_INLINE int solve_1(uint64_t discs, int square) {
    const int lead = 2 * __builtin_popcountll(discs) - 64; /* if the opponent gets the square */
    const int lost = ff_last_flip_count(~discs, square);
    if (lost) return lead - 2 * lost;
    const int won = ff_last_flip_count(discs, square);
    return lead + 2 * won + 2 * (won || lead >= 0);
}

/* NO_SCORE if the mover cannot play. */
FF_INLINE int try_2(ff_board board, int alpha, int a, int b, uint64_t *nodes) {
    const uint64_t at_a = ff_flips(board, a), at_b = ff_flips(board, b);
    int best = NO_SCORE;
    if (at_a) {
        ++*nodes;
        best = solve_1(board.mover ^ at_a ^ ff_bit(a), b);
        if (best > alpha) return best;
    }
    if (!at_b) return best;
    ++*nodes;
    return ff_max(best, solve_1(board.mover ^ at_b ^ ff_bit(b), a));
}

FF_INLINE int solve_2(ff_board board, int alpha, uint64_t *nodes) {
    const uint64_t empty = empty_squares(board);
    const int a = __builtin_ctzll(empty), b = 63 ^ __builtin_clzll(empty);
    ++*nodes;
    const int score = try_2(board, alpha, a, b, nodes);
    if (score != NO_SCORE) return score;
    const int reply = try_2(ff_board_pass(board), ~alpha, a, b, nodes);
    return reply != NO_SCORE ? -reply : ff_board_final_score(board);
}

typedef int small_solver(ff_board board, int alpha, uint64_t *nodes);

/* A node that tries the moves in odd quadrants first, and hands each to `next`. */
FF_INLINE int solve_by_parity(ff_board board, int alpha, uint64_t *nodes, small_solver *next) {
    uint64_t moves = ff_moves(board);
    int sign = 1, best = NO_SCORE;
    ++*nodes;
    if (!moves) {
        moves = ff_moves(ff_board_pass(board));
        if (!moves) return ff_board_final_score(board);
        board = ff_board_pass(board), alpha = ~alpha, sign = -1;
    }
    const uint64_t odd = odd_quadrants(board);
    do {
        uint64_t choice = moves & odd ? moves & odd : moves;
        choice = choice & FF_CORNERS ? choice & FF_CORNERS : choice;
        const int square = __builtin_ctzll(choice);
        moves ^= ff_bit(square);
        best = ff_max(best, -next(ff_after(board, square, ff_flips(board, square)), ~alpha, nodes));
    } while (moves && best <= alpha);
    return sign * best;
}

FF_INLINE int solve_3(ff_board board, int alpha, uint64_t *nodes) {
    return solve_by_parity(board, alpha, nodes, solve_2);
}

static int solve_4(ff_board board, int alpha, uint64_t *nodes) {
    const int bound = stability_bound(board, 4, alpha);
    if (bound <= alpha) return bound;
    uint64_t count = 0;
    const int score = solve_by_parity(board, alpha, &count, solve_3);
    *nodes += count;
    return score;
}

static int solve_5(ff_board board, int alpha, uint64_t *nodes) {
    const int bound = stability_bound(board, 5, alpha);
    return bound <= alpha ? bound : solve_by_parity(board, alpha, nodes, solve_4);
}
