/* Positions with their features, and the last ply of a midgame search. */
#pragma once
#include "eval/indices.h"
#include "search/kernel/moves.h"

typedef struct {
    ff_indices features; /* unset without weights */
    ff_board board;
    int empties;
} position;

FF_INLINE uint64_t legal_moves(ff_board board) {
    return ff_board_is_placing(board) ? ff_board_moves(board) : ff_moves(board);
}

FF_INLINE void position_play(const ff_worker *worker, position *next, const position *at,
                             int square, uint64_t flips) {
    if (worker->weights)
        ff_indices_play(&next->features, &at->features, worker->weights->set, square, flips);
    next->board = ff_after(at->board, square, flips);
    next->empties = at->empties - 1;
}

FF_INLINE void position_pass(const ff_worker *worker, position *next, const position *at) {
    if (worker->weights) ff_indices_pass(&next->features, &at->features, worker->weights->set);
    next->board = ff_board_pass(at->board);
    next->empties = at->empties;
}

/* The evaluator's score. Ordering, ProbCut and each new iteration ask again, so it is cached. */
static int static_score(ff_worker *worker, const position *at) {
    if (!worker->weights) return 0;
    const uint64_t key = ff_key(at->board) + worker->epoch * 0x9e3779b97f4a7c15U;
    uint64_t *slot = &worker->scored[key % (1 << FF_SCORED_BITS)];
    if ((*slot ^ key) >> 16 == 0) return (int16_t)*slot;
    const int score = ff_indices_score(&at->features, worker->weights, at->board);
    *slot = key >> 16 << 16 | (uint16_t)score;
    return score;
}

/* The score at depth 0: after the pass if the mover must pass, and the result if neither can move.
 */
FF_INLINE int leaf_score(ff_worker *worker, const position *at) {
    worker->nodes++;
    if (legal_moves(at->board)) return static_score(worker, at);
    if (!ff_moves(ff_board_pass(at->board))) return ff_board_final_score(at->board) * FF_DISC;
    position passed;
    position_pass(worker, &passed, at);
    return -static_score(worker, &passed);
}

/* Neighbouring positions are alike, so a square that did well in one is tried early in the next. */
FF_INLINE int16_t *history_of(ff_worker *worker, const position *at) {
    return worker->history[at->empties & 1];
}

/* A search of depth 1, where there is a move. */
static int search_last_ply(ff_worker *worker, const position *at, uint64_t moves, int beta) {
    int16_t *history = history_of(worker, at);
    int ranks[FF_MAX_MOVES], count = 0, best = -FF_INFINITE;
    for (; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        ranks[count++] = rank_of(history[square], square);
    }
    for (; count && best < beta; count--) {
        const int square = square_of(take_best(ranks, count));
        position next;
        position_play(worker, &next, at, square, ff_flips(at->board, square));
        const int score = -leaf_score(worker, &next);
        const int gain = ff_clamp_score(score - beta, 8 * FF_DISC);
        history[square] = (int16_t)(history[square] + (gain - history[square]) * 3 / 8);
        best = ff_max(best, score);
    }
    return best;
}
