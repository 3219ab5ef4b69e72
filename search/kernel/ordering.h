/* The order of a node's moves. The more a node costs, the more is spent on finding its best move:
 * first mobility, then the evaluator, then shallow searches. */
#pragma once
#include "search/kernel/leaves.h"
#include "search/kernel/solver.h"

static int search_node(ff_worker *worker, const position *at, ff_query query, ff_line *line);

enum { NO_LOOK = -1, WIPE_OUT = 4 * FF_INFINITE };

/* The depth to which each move is searched in order to rank it. */
FF_INLINE int look_depth(const position *at, ff_query query) {
    if (query.depth == at->empties)
        return at->empties < 10 ? NO_LOOK : ff_max(at->empties - 14, 0) / 3;
    const bool wide = query.beta - query.alpha > 1;
    return query.depth < (wide ? 3 : 4) ? NO_LOOK : ff_max(query.depth - 6, 0) / 3;
}

/* The move's score, as far as it matters to a node with this window. */
static int look(ff_worker *worker, const position *at, ff_query query, int square, uint64_t flips,
                int depth) {
    position next;
    position_play(worker, &next, at, square, flips);
    if (depth == 0) return -leaf_score(worker, &next);
    const int low =
        ff_max(query.alpha - worker->search->parameters.order_below * FF_DISC, -FF_INFINITE);
    const int high =
        ff_min(query.beta + worker->search->parameters.order_above * FF_DISC, FF_INFINITE);
    return -search_node(worker, &next, (ff_query){depth, FF_BOLD, -high, -low}, NULL);
}

/* A move's priority in score units. In the endgame a small subtree counts for more. */
FF_INLINE int priority_of(ff_worker *worker, const position *at, ff_query query, int square,
                          int depth) {
    const uint64_t flips = ff_flips(at->board, square);
    if (flips && flips == at->board.opponent) return WIPE_OUT;
    const ff_board next = ff_after(at->board, square, flips);
    const uint64_t replies = ff_moves(next);
    const int mobility = __builtin_popcountll(replies);
    const int score = depth == NO_LOOK ? 0 : look(worker, at, query, square, flips, depth);
    if (query.depth == at->empties)
        return (depth ? score : score * 3 / 4) + 8 * promise(next, replies, square) -
               64 * mobility + 32 * (int)(odd_quadrants(at->board) >> square & 1);
    if (depth != NO_LOOK) return score - worker->search->parameters.order_mobility * mobility;
    return history_of(worker, at)[square] + 4 * promise(next, replies, square) -
           worker->search->parameters.order_mobility * mobility;
}

/* Fills `ranks`, and returns their number. */
static int rank_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                      int *ranks) {
    const bool choice = moves & (moves - 1);
    const int depth = worker->weights && choice ? look_depth(at, query) : NO_LOOK;
    int count = 0;
    for (; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        ranks[count++] = rank_of(priority_of(worker, at, query, square, depth), square);
    }
    return count;
}
