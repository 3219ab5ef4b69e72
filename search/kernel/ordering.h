/* The order of a node's moves. The more a node costs, the more is spent on finding its best move:
 * first mobility, then the evaluator, then shallow searches. */
#pragma once
#include "search/kernel/leaves.h"

static int search_node(ff_worker *worker, const position *at, ff_query query, ff_line *line);

enum { NO_LOOK = -1 };

/* The depth to which each move is searched in order to rank it. */
FF_INLINE int look_depth(const position *at, ff_query query) {
    if (query.depth < at->empties)
        return query.depth < P(42, 3) ? NO_LOOK : ff_max(query.depth - P(43, 5), 0) / P(44, 3);
    if (at->empties < P(45, 10)) return NO_LOOK;
    return ff_max(at->empties - P(46, 15), 0) / P(47, 3);
}

/* The move's score, as far as it matters to a node with this window. */
static int look(ff_worker *worker, const position *next, ff_query query, int depth) {
    if (depth == 0) return -leaf_score(worker, next);
    const int floor = ff_max(query.alpha - P(48, 12) * FF_DISC, -FF_INFINITE);
    const int ceiling = ff_min(query.beta + P(49, 16) * FF_DISC, FF_INFINITE);
    return -search_node(worker, next, (ff_query){depth, FF_BOLD, -ceiling, -floor}, NULL);
}

/* Fills `ranks`, and returns their number. */
static int rank_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                      int *ranks) {
    if (!(moves & (moves - 1))) {
        ranks[0] = moves ? __builtin_ctzll(moves) : 0;
        return moves != 0;
    }
    const int depth = worker->weights ? look_depth(at, query) : NO_LOOK;
    const bool to_end = query.depth == at->empties;
    const int16_t *history = history_of(worker, at);
    const uint64_t odd = odd_quadrants(at->board);
    int count = 0;
    for (; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        const uint64_t flips = ff_flips(at->board, square);
        const ff_board board = ff_after(at->board, square, flips);
        const uint64_t replies = ff_moves(board);
        int priority = to_end ? P(50, 8) * promise(board, replies, square) +
                                    P(51, 32) * (int)(odd >> square & 1) -
                                    P(57, 64) * __builtin_popcountll(replies)
                              : -P(52, 48) * __builtin_popcountll(replies);
        if (depth != NO_LOOK) {
            position next;
            position_play(worker, &next, at, square, flips);
            const int score = look(worker, &next, query, depth);
            priority += !to_end ? score : depth ? score * P(53, 8) / 8 : score * P(54, 6) / 8;
        } else if (!to_end) {
            priority += history[square] + P(55, 4) * promise(board, replies, square);
        }
        ranks[count++] = rank_of(priority, square);
    }
    return count;
}
