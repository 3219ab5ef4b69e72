/* The last ply of a midgame search, where most evaluations are made. */
#pragma once
#include "search/kernel/move_scores.h"

/* Neighbouring positions are alike, so a square that did well in one is tried early in the next.
 * In score units. */
FF_INLINE int history_of(const ff_worker *worker, const position *at, int square) {
    return worker->history[at->empties & 1][square];
}

/* `gain` is the move's score over what the node needed. */
FF_INLINE void learn_history(ff_worker *worker, const position *at, int square, int gain) {
    enum { WHOLE_RATE = 64 };
    const ff_search_parameters *tuned = &worker->parameters;
    const int limit = tuned->history_limit * FF_DISC;
    int16_t *history = &worker->history[at->empties & 1][square];
    const int surprise = ff_within(gain, -limit, limit) - *history;
    *history = (int16_t)(*history + surprise * tuned->history_rate / WHOLE_RATE);
}

/* A search of depth 1, where there is a move. */
static int search_last_ply(ff_worker *worker, const position *at, uint64_t moves, int beta) {
    int ranks[FF_MAX_MOVES];
    int count = 0;
    for (; moves; moves &= moves - 1) {
        const int square = first_of(moves);
        ranks[count++] = rank_of(history_of(worker, at, square), square);
    }
    int best = -FF_INFINITE;
    /* The first move often suffices. If it does not, most likely none will. */
    for (int batch = 1; count && best < beta; batch = count) {
        scored_move scored[FF_MAX_MOVES];
        for (int i = 0; i < batch; i++)
            announce_move(worker, at, square_of(take_best(ranks, count--)), &scored[i]);
        const int taken = score_in_turn(worker, at, scored, batch, beta);
        for (int i = 0; i < taken; i++) {
            learn_history(worker, at, scored[i].square, scored[i].score - beta);
            best = ff_max(best, scored[i].score);
        }
    }
    return best;
}
