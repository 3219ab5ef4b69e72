/* The order of a midgame node's moves. Cheap nodes go by mobility and history, and dearer ones by
 * the evaluator. Shallow searches cost more than they save. Priorities are in score units. */
#pragma once
#include "search/kernel/last_ply.h"
#include "search/kernel/query.h"

enum { WIPE_OUT = 4 * FF_INFINITE };

FF_INLINE bool wipes_out(const position *at, ff_board next) {
    return at->board.opponent && !next.mover;
}

FF_INLINE bool may_look(const ff_worker *worker, uint64_t moves) {
    return worker->weights && moves & (moves - 1);
}

FF_INLINE bool is_worth_evaluating(const ff_worker *worker, ff_query query) {
    enum { WIDE_FROM = 3 };
    /* ProbCut would evaluate most of the children anyway. */
    const int least = worker->parameters.order_depth - (query.confidence != FF_CERTAIN);
    return query.depth >= (is_wide(query) ? WIDE_FROM : least);
}

/* Fills `ranks`, and returns their number. */
static int rank_midgame_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                              int *ranks) {
    enum { MERIT_WEIGHT = 4 };
    const ff_search_parameters *tuned = &worker->parameters;
    const bool evaluated = may_look(worker, moves) && is_worth_evaluating(worker, query);
    scored_move scored[FF_MAX_MOVES];
    const int count = announce_moves(worker, at, moves, scored);
    if (evaluated) score_in_turn(worker, at, scored, count, FF_INFINITE);
    for (int i = 0; i < count; i++) {
        const int square = scored[i].square;
        const ff_board next = ff_after(at->board, square, scored[i].flips);
        const uint64_t replies = ff_moves(next);
        int priority = -tuned->order_mobility * count_of(replies);
        if (wipes_out(at, next))
            priority = WIPE_OUT;
        else if (evaluated)
            priority += scored[i].score;
        else
            priority += history_of(worker, at, square) +
                        MERIT_WEIGHT * mobility_merit(next, replies, square);
        ranks[i] = rank_of(priority, square);
    }
    return count;
}
