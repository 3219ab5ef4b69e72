/* More than the best move: the scores of several moves, and what a move played has cost. */
#pragma once
#include "search/search.h"

static inline double ff_discs(int score) {
    return (double)score / FF_DISC;
}

/* A playing level: exact from an endgame of similar cost, and with ProbCut beyond depth 10.
 * 60 or more leaves it to a time limit how soon the search reaches the end. */
ff_search_limits ff_limits_at_depth(int depth);

typedef struct {
    int count;
    ff_search_result moves[64]; /* the best first, all from one depth */
    uint64_t nodes;
    double seconds;
} ff_ranking;

typedef void ff_ranking_callback(void *context, const ff_ranking *ranking);

/* Scores the best `wanted` moves, at depth 1 or more. A forced pass, or FF_NO_MOVE at the end, is
 * the only entry. The limits of time and nodes are for all the moves together. `deepened`, which
 * may be NULL, gets the context of `limits` and each finished depth. */
void ff_rank_moves(ff_search *search, ff_board board, const ff_search_limits *limits, int wanted,
                   ff_ranking_callback *deepened, ff_ranking *out);

typedef struct {
    int best_move, best_score, played_score; /* played_score <= best_score */
    bool exact;
    uint64_t nodes;
    double seconds;
} ff_move_review;

/* Compares a legal move on a square with the best one, at the same depth of 1 or more. */
ff_move_review ff_review_move(ff_search *search, ff_board board, int move,
                              const ff_search_limits *limits);
