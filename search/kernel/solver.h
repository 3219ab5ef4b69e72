/* The exact solver for a dozen empties or so: no evaluator, no limits, and a small table of the
 * thread's own that stays in its cache. Scores and windows are as in last_empties.h. */
#pragma once
#include "search/kernel/moves.h"

enum {
    SOLVER_EMPTIES = 12,  /* with more, ordering by the evaluator pays */
    UNSORTED_EMPTIES = 5, /* with this few, no ordering but parity does */
    ODD_QUADRANT = 8      /* its worth, in the units of `promise` */
};

static int solve_sorted(ff_worker *worker, ff_board board, uint64_t moves, int empties, int alpha);

static int solve_unsorted(ff_worker *worker, ff_board board, int empties, int alpha) {
    static small_solver *const solvers[] = {solve_2, solve_3, solve_4, solve_5};
    if (empties >= 2) return solvers[empties - 2](board, alpha, &worker->nodes);
    worker->nodes++;
    return empties ? -solve_1(board.opponent, __builtin_ctzll(empty_squares(board)))
                   : ff_board_final_score(board);
}

FF_INLINE int solve(ff_worker *worker, ff_board board, int empties, int alpha) {
    return empties <= UNSORTED_EMPTIES
               ? solve_unsorted(worker, board, empties, alpha)
               : solve_sorted(worker, board, ff_moves(board), empties, alpha);
}

FF_INLINE ff_solved *solved_slot(ff_worker *worker, ff_board board) {
    const uint64_t mixed =
        board.mover * 0x9e3779b97f4a7c15U + ff_fold(board.opponent, 0xd1b54a32d192ed03U);
    return &worker->solved[mixed >> (64 - FF_SOLVED_BITS)];
}

FF_INLINE bool holds(const ff_worker *worker, const ff_solved *slot, ff_board board) {
    return !((slot->board.mover ^ board.mover) | (slot->board.opponent ^ board.opponent) |
             (slot->epoch ^ worker->epoch));
}

FF_INLINE int solve_child(ff_worker *worker, ff_board next, uint64_t replies, int empties,
                          int alpha) {
    return empties == UNSORTED_EMPTIES + 1
               ? -solve_5(next, ~alpha, &worker->nodes)
               : -solve_sorted(worker, next, replies, empties - 1, ~alpha);
}

/* Tries the moves, the most promising first, for one that beats `alpha` and `best`. */
FF_INLINE int solve_moves(ff_worker *worker, ff_board board, uint64_t moves, int empties, int alpha,
                          int best, uint8_t *move) {
    uint64_t flips[64], replies[64];
    int ranks[FF_MAX_MOVES], count = 0;
    const uint64_t odd = odd_quadrants(board);
    for (; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        const ff_board next = ff_after(board, square, flips[square] = ff_flips(board, square));
        __builtin_prefetch(solved_slot(worker, next));
        replies[square] = ff_moves(next);
        ranks[count++] = rank_of(promise(next, replies[square], square) +
                                     ODD_QUADRANT * (int)(odd >> square & 1),
                                 square);
    }
    for (; count; count--) {
        const int square = square_of(take_best(ranks, count));
        best = ff_max(best, solve_child(worker, ff_after(board, square, flips[square]),
                                        replies[square], empties, alpha));
        if (best > alpha) {
            *move = (uint8_t)square;
            break;
        }
    }
    return best;
}

static int solve_sorted(ff_worker *worker, ff_board board, uint64_t moves, int empties, int alpha) {
    worker->nodes++;
    if (!moves) {
        const ff_board passed = ff_board_pass(board);
        moves = ff_moves(passed);
        return moves ? -solve_sorted(worker, passed, moves, empties, ~alpha)
                     : ff_board_final_score(board);
    }
    ff_solved *slot = solved_slot(worker, board);
    ff_solved known = {board, worker->epoch, -64, 64, FF_NO_MOVE};
    if (holds(worker, slot, board)) {
        known = *slot;
        if (known.lower > alpha) return known.lower;
        if (known.upper <= alpha) return known.upper;
    }
    const int bound = stability_bound(board, empties, alpha);
    if (bound <= alpha) return bound;

    int best = NO_SCORE;
    if (known.move != FF_NO_MOVE) {
        const ff_board next = ff_after(board, known.move, ff_flips(board, known.move));
        best = solve_child(worker, next, ff_moves(next), empties, alpha);
        moves ^= ff_bit(known.move);
    }
    if (best <= alpha) best = solve_moves(worker, board, moves, empties, alpha, best, &known.move);
    if (best > alpha)
        known.lower = (int8_t)best;
    else
        known.upper = (int8_t)best;
    *slot = known;
    return best;
}
