/* The exact solver for small endgames: no evaluator, no limits, and a small table of the thread's
 * own that stays in its cache. Scores and windows are as in last_empties.h. */
#pragma once
#include "search/kernel/last_empties.h"
#include "search/kernel/moves.h"

enum { UNSORTED_EMPTIES = 5 }; /* with this few, no ordering but parity pays */

static int solve_sorted(ff_worker *worker, ff_board board, uint64_t moves, uint64_t odd,
                        int empties, int alpha);

FF_INLINE int solve_with_moves(ff_worker *worker, ff_board board, uint64_t moves, uint64_t odd,
                               int empties, int alpha) {
    if (empties == UNSORTED_EMPTIES) return solve_5(board, moves, odd, alpha, &worker->nodes);
    return solve_sorted(worker, board, moves, odd, empties, alpha);
}

/* For up to FF_SMALL_SOLVE empties. */
FF_INLINE int solve(ff_worker *worker, ff_board board, int empties, int alpha) {
    if (empties <= UNSORTED_EMPTIES) return solve_unsorted(board, empties, alpha, &worker->nodes);
    return solve_with_moves(worker, board, ff_moves(board), odd_quadrants(board), empties, alpha);
}

FF_INLINE ff_solved *solved_slot(ff_worker *worker, ff_board board) {
    const uint64_t mixed =
        board.mover * FF_MOVER_MULTIPLIER + ff_fold(board.opponent, FF_OPPONENT_MULTIPLIER);
    return &worker->solved[mixed >> (64 - FF_SOLVED_BITS)];
}

FF_INLINE bool holds(const ff_worker *worker, const ff_solved *slot, ff_board board) {
    return !((slot->board.mover ^ board.mover) | (slot->board.opponent ^ board.opponent) |
             (slot->epoch ^ worker->epoch));
}

/* Tries the moves, the most promising first, for one that beats `alpha`, and notes it in `move`. */
FF_INLINE int solve_moves(ff_worker *worker, ff_board board, uint64_t moves, uint64_t odd,
                          int empties, int alpha, uint8_t *move) {
    uint64_t flips[FF_SQUARES];
    uint64_t replies[FF_SQUARES];
    int ranks[FF_MAX_MOVES];
    int count = 0;
    /* In a loop of their own, so that the next one need not wait for each. */
    for (uint64_t left = moves; left; left &= left - 1)
        flips[first_of(left)] = ff_flips(board, first_of(left));
    const bool choice = moves & (moves - 1);
    for (; moves; moves &= moves - 1) {
        const int square = first_of(moves);
        const ff_board next = ff_after(board, square, flips[square]);
        if (empties > UNSORTED_EMPTIES + 1) __builtin_prefetch(solved_slot(worker, next));
        replies[square] = ff_moves(next);
        const int priority = choice ? quick_proof_merit(next, replies[square], square) : 0;
        ranks[count++] = rank_of(priority, square);
    }
    int best = NO_SCORE;
    for (; count; count--) {
        const int square = square_of(take_best(ranks, count));
        const ff_board next = ff_after(board, square, flips[square]);
        best = ff_max(best, -solve_with_moves(worker, next, replies[square],
                                              odd ^ quadrant_of(square), empties - 1, ~alpha));
        if (best > alpha) {
            *move = (uint8_t)square;
            break;
        }
    }
    return best;
}

static int solve_sorted(ff_worker *worker, ff_board board, uint64_t moves, uint64_t odd,
                        int empties, int alpha) {
    worker->nodes++;
    if (!moves) {
        const ff_board passed = ff_board_pass(board);
        moves = ff_moves(passed);
        if (!moves) return ff_board_final_score(board);
        return -solve_with_moves(worker, passed, moves, odd, empties, ~alpha);
    }
    ff_solved *slot = solved_slot(worker, board);
    ff_solved known = {.board = board,
                       .epoch = worker->epoch,
                       .lower = -FF_SQUARES,
                       .upper = FF_SQUARES,
                       .move = FF_NO_MOVE};
    if (holds(worker, slot, board)) {
        known = *slot;
        if (known.lower > alpha) return known.lower;
        if (known.upper <= alpha) return known.upper;
    }
    const int bound = stability_bound(board, empties, alpha);
    if (bound <= alpha) return bound;

    int best = NO_SCORE;
    if (known.move != FF_NO_MOVE) {
        best = -solve(worker, after_move(board, known.move), empties - 1, ~alpha);
        moves ^= ff_bit(known.move);
    }
    if (best <= alpha)
        best = ff_max(best, solve_moves(worker, board, moves, odd, empties, alpha, &known.move));
    if (best > alpha)
        known.lower = (int8_t)best;
    else
        known.upper = (int8_t)best;
    *slot = known;
    return best;
}
