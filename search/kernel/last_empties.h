/* The last few empties, with no table and no sorting. Scores are in discs, and the window is null:
 * a result above `alpha` is a lower bound, and any other an upper bound. The opponent's alpha is
 * -alpha - 1, which is ~alpha. `odd` is odd_quadrants(board). */
#pragma once
#include "search/kernel/stability.h"

enum { NO_SCORE = -FF_SQUARES - 2, FEW_EMPTIES = 4 };

/* The result for the owner of `discs`, whose opponent is to move on the last square. */
FF_INLINE int solve_1(uint64_t discs, int square) {
    const int lead = 2 * count_of(discs) - FF_SQUARES; /* if the opponent gets the square */
    const int lost = ff_last_flip_count(~discs, square);
    if (lost) return lead - 2 * lost;
    const int won = ff_last_flip_count(discs, square);
    const bool gets_square = won || lead >= 0; /* by playing it, or as the winner */
    return lead + 2 * won + 2 * gets_square;
}

/* NO_SCORE if the mover cannot play. */
FF_INLINE int try_2(ff_board board, int alpha, int first, int second, uint64_t *nodes) {
    int best = NO_SCORE;
    uint64_t flips = ff_flips(board, first);
    if (flips) {
        ++*nodes;
        best = solve_1(board.mover ^ flips ^ ff_bit(first), second);
        if (best > alpha) return best;
    }
    flips = ff_flips(board, second);
    if (!flips) return best;
    ++*nodes;
    return ff_max(best, solve_1(board.mover ^ flips ^ ff_bit(second), first));
}

FF_INLINE int solve_2(ff_board board, uint64_t odd, int alpha, uint64_t *nodes) {
    (void)odd;
    const int first = first_of(empty_squares(board));
    const int second = last_of(empty_squares(board));
    ++*nodes;
    const int score = try_2(board, alpha, first, second, nodes);
    if (score != NO_SCORE) return score;
    const int reply = try_2(ff_board_pass(board), ~alpha, first, second, nodes);
    return reply != NO_SCORE ? -reply : ff_board_final_score(board);
}

typedef int last_solver(ff_board board, uint64_t odd, int alpha, uint64_t *nodes);

/* Notes the flips of each empty square, and returns the legal moves. With so few squares that is
 * quicker than finding the moves first, since the processor works on all of them at once. */
FF_INLINE uint64_t flip_all(ff_board board, const int empties, uint64_t flips[FF_SQUARES]) {
    uint64_t left = empty_squares(board);
    uint64_t moves = 0;
    for (int i = 0; i < empties; i++, left &= left - 1) {
        const int square = first_of(left);
        flips[square] = ff_flips(board, square);
        moves |= (uint64_t)(flips[square] != 0) << square;
    }
    return moves;
}

FF_INLINE uint64_t prefer(uint64_t moves, uint64_t better) {
    return moves & better ? moves & better : moves;
}

/* A move in an odd quadrant, one that fills a hole, and a corner are each better than others. */
FF_INLINE int likeliest_move(ff_board board, const int empties, uint64_t moves, uint64_t odd) {
    moves = prefer(moves, odd);
    /* Of three empties, a hole is alone in its quadrant anyway, as a rule. */
    if (empties > 3) moves = prefer(moves, ~ff_neighbours(empty_squares(board)));
    return first_of(prefer(moves, FF_CORNERS));
}

/* A node that hands each move to `next`. `moves` is given only with more than FEW_EMPTIES. */
FF_INLINE int solve_by_parity(ff_board board, const int empties, uint64_t moves, uint64_t odd,
                              int alpha, uint64_t *nodes, last_solver *next) {
    const bool few = empties <= FEW_EMPTIES;
    uint64_t flips[FF_SQUARES];
    int sign = 1;
    ++*nodes;
    if (few) moves = flip_all(board, empties, flips);
    if (!moves) {
        const ff_board passed = ff_board_pass(board);
        moves = few ? flip_all(passed, empties, flips) : ff_moves(passed);
        if (!moves) return ff_board_final_score(board);
        board = passed;
        alpha = ~alpha;
        sign = -1;
    }
    int best = NO_SCORE;
    do {
        const int square = likeliest_move(board, empties, moves, odd);
        const ff_board after =
            ff_after(board, square, few ? flips[square] : ff_flips(board, square));
        moves ^= ff_bit(square);
        best = ff_max(best, -next(after, odd ^ quadrant_of(square), ~alpha, nodes));
    } while (moves && best <= alpha);
    return sign * best;
}

FF_INLINE int solve_3(ff_board board, uint64_t odd, int alpha, uint64_t *nodes) {
    return solve_by_parity(board, 3, 0, odd, alpha, nodes, solve_2);
}

FF_INLINE int solve_4(ff_board board, uint64_t odd, int alpha, uint64_t *nodes) {
    const int bound = stability_bound(board, 4, alpha);
    return bound <= alpha ? bound : solve_by_parity(board, 4, 0, odd, alpha, nodes, solve_3);
}

static int solve_5(ff_board board, uint64_t moves, uint64_t odd, int alpha, uint64_t *nodes) {
    const int bound = stability_bound(board, 5, alpha);
    if (bound <= alpha) return bound;
    uint64_t count = 0; /* stays in a register */
    const int score = solve_by_parity(board, 5, moves, odd, alpha, &count, solve_4);
    *nodes += count;
    return score;
}

/* Any position with five empties or fewer. */
static int solve_unsorted(ff_board board, int empties, int alpha, uint64_t *nodes) {
    const uint64_t odd = odd_quadrants(board);
    if (empties == 5) return solve_5(board, ff_moves(board), odd, alpha, nodes);
    if (empties == 4) return solve_4(board, odd, alpha, nodes);
    if (empties == 3) return solve_3(board, odd, alpha, nodes);
    if (empties == 2) return solve_2(board, odd, alpha, nodes);
    ++*nodes;
    if (empties == 1) return -solve_1(board.opponent, first_of(empty_squares(board)));
    return ff_board_final_score(board);
}
