/* The order of a midgame node's moves. The more a node costs, the more is spent on finding its best
 * move: first mobility and history, then the evaluator, then shallow searches. Priorities are in
 * score units. */
#pragma once
#include "search/kernel/last_ply.h"
#include "search/kernel/query.h"

enum {
    NO_LOOK = -1, /* as a depth: not even the evaluator is asked */
    WIPE_OUT = 4 * FF_INFINITE
};

FF_INLINE bool wipes_out(const position *at, ff_board next) {
    return at->board.opponent && !next.mover;
}

FF_INLINE bool may_look(const ff_worker *worker, uint64_t moves) {
    return worker->weights && moves & (moves - 1);
}

/* Whether every move will probably fail, so that their order is not worth much. */
FF_INLINE bool looks_hopeless(ff_worker *worker, const position *at, ff_query query) {
    assessment known;
    return !is_wide(query) && cache_find(cache_place_of(worker, at->board), &known) &&
           known.score < query.alpha - worker->parameters.order_hopeless * FF_DISC;
}

/* The move's score after a reply searched to `depth`, as far as it matters to a node with this
 * window: from `order_below` discs under it to `above` over it. */
static int look(ff_worker *worker, const position *at, ff_query query, int square, int depth,
                int above) {
    const int low = ff_max(query.alpha - worker->parameters.order_below * FF_DISC, -FF_INFINITE);
    const int high = ff_min(query.beta + above * FF_DISC, FF_INFINITE);
    position next;
    position_play(worker, &next, at, square, ff_flips(at->board, square));
    const ff_query shallow = {.depth = depth, .confidence = FF_BOLD, .alpha = -high, .beta = -low};
    return -search_node(worker, &next, shallow, NULL);
}

FF_INLINE int midgame_look_depth(ff_worker *worker, const position *at, ff_query query) {
    enum { WIDE_LOOK_FROM = 3, STATIC_LOOK_UNTIL = 6 };
    const ff_search_parameters *tuned = &worker->parameters;
    /* ProbCut would evaluate most of the children anyway. */
    const int least = tuned->order_depth - (query.confidence != FF_CERTAIN);
    if (query.depth < (is_wide(query) ? WIDE_LOOK_FROM : least)) return NO_LOOK;
    const int beyond = ff_max(query.depth - STATIC_LOOK_UNTIL, 0);
    return looks_hopeless(worker, at, query) ? 0 : beyond * tuned->order_look / PERCENT;
}

/* Fills `ranks`, and returns their number. */
static int rank_midgame_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                              int *ranks) {
    enum { MERIT_WEIGHT = 4 };
    const ff_search_parameters *tuned = &worker->parameters;
    const int depth = may_look(worker, moves) ? midgame_look_depth(worker, at, query) : NO_LOOK;
    scored_move scored[FF_MAX_MOVES];
    const int count = announce_moves(worker, at, moves, scored);
    if (depth == 0) score_in_turn(worker, at, scored, count, FF_INFINITE);
    for (int i = 0; i < count; i++) {
        const int square = scored[i].square;
        const ff_board next = ff_after(at->board, square, scored[i].flips);
        const uint64_t replies = ff_moves(next);
        int priority = -tuned->order_mobility * count_of(replies);
        if (wipes_out(at, next))
            priority = WIPE_OUT;
        else if (depth == NO_LOOK)
            priority += history_of(worker, at, square) +
                        MERIT_WEIGHT * mobility_merit(next, replies, square);
        else if (depth == 0)
            priority += scored[i].score;
        else
            priority += look(worker, at, query, square, depth, tuned->order_above);
        ranks[i] = rank_of(priority, square);
    }
    return count;
}
