/* The scores of several moves. */
#pragma once
#include "search/search.h"

typedef struct {
    int count;
    ff_search_result moves[FF_SQUARES]; /* the best first, all from one depth */
    uint64_t nodes;
    double seconds;
} ff_ranking;

typedef void ff_ranking_callback(void *context, const ff_ranking *ranking);

/* Scores the best `wanted` moves, at depth 1 or more. A forced pass, or FF_NO_MOVE at the end, is
 * the only entry. The limits of time and nodes are for all the moves together. `deepened`, which
 * may be NULL, gets the context of `limits` and each finished depth. */
void ff_rank_moves(ff_search *search, ff_board board, const ff_search_limits *limits, int wanted,
                   ff_ranking_callback *deepened, ff_ranking *out);
