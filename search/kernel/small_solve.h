/* The exact score and a best move of a small endgame, by null windows that close in on a guess. */
#pragma once
#include "search/kernel/solver.h"

enum { TESTS_PER_STRIDE = 4 }; /* after this many, the guess moves in longer steps */

/* A bound as from `solve`. If it beats `alpha`, the move that showed so is now first. */
static int test_root(ff_worker *worker, ff_board board, int *ranks, int count, int alpha) {
    int best = NO_SCORE;
    for (int i = 0; i < count && best <= alpha; i++) {
        const int rank = ranks[i];
        const ff_board next = after_move(board, square_of(rank));
        best = ff_max(best, -solve(worker, next, ff_board_empties(next), ~alpha));
        if (best <= alpha) continue;
        memmove(ranks + 1, ranks, (size_t)i * sizeof *ranks);
        ranks[0] = rank;
    }
    return best;
}

/* Sorts the moves into `ranks`, with `first` first, and returns their number. */
static int sort_root(ff_board board, int first, int *ranks) {
    int unsorted[FF_MAX_MOVES];
    int count = 0;
    for (uint64_t moves = ff_moves(board); moves; moves &= moves - 1) {
        const int square = first_of(moves);
        const ff_board next = after_move(board, square);
        const int merit = proof_merit(next, ff_moves(next), square);
        unsorted[count++] = rank_of(square == first ? FF_INFINITE : merit, square);
    }
    for (int i = 0; i < count; i++) ranks[i] = take_best(unsorted, count - i);
    return count;
}

/* Along a game, the previous ply's solve has usually left the answer or a bound in the table. */
static int solve_small(ff_worker *worker, ff_board board, int *move) {
    const ff_solved *slot = solved_slot(worker, board);
    int lower = -FF_SQUARES;
    int upper = FF_SQUARES;
    int guess = 0;
    *move = FF_NO_MOVE;
    if (holds(worker, slot, board)) {
        lower = (int)slot->lower;
        upper = (int)slot->upper;
        *move = slot->move;
        if (lower == upper && *move != FF_NO_MOVE) return lower;
        guess = *move != FF_NO_MOVE ? lower : upper;
    } else if (worker->weights) {
        guess = ff_nearest_final(ff_evaluate(worker->weights, board)) / FF_DISC;
    }
    int ranks[FF_MAX_MOVES];
    ranks[0] = 0;
    const int count = sort_root(board, *move, ranks);
    for (int tests = 0; lower < upper; tests++) {
        guess = ff_min(ff_max(guess, lower + 2), upper); /* results are even */
        const int bound = test_root(worker, board, ranks, count, guess - 1);
        const int stride = 2 * (tests / TESTS_PER_STRIDE);
        if (bound >= guess) {
            lower = bound;
            guess = bound + 2 + stride;
        } else {
            upper = bound;
            guess = bound - stride;
        }
    }
    *move = square_of(ranks[0]);
    return lower;
}
