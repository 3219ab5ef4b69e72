/* The scores of several moves. */
#pragma once
#include "engine/any_search.h"
#include "engine/book.h"

typedef struct {
    int count;
    ff_search_result moves[FF_SQUARES]; /* the best first, all from one depth */
    uint64_t nodes;
    double seconds;
} ff_ranking;

typedef void ff_ranking_callback(void *context, const ff_ranking *ranking);

/* Scores the best `wanted` moves that are not excluded, at depth 1 or more. A forced pass, or
 * FF_NO_MOVE at the end, is the only entry. The limits of time and nodes are for all the moves
 * together. `deepened`, which may be NULL, gets the context of `limits` and each finished depth. */
void ff_rank_moves(const ff_any_search *search, ff_board board, const ff_search_limits *limits,
                   int wanted, ff_ranking_callback *deepened, ff_ranking *out);
/* Puts a move in its place, after its equals. */
void ff_ranking_insert(ff_ranking *ranking, const ff_search_result *result);

/* A move of the book, with the book's line, as if a search had found it at no cost. */
ff_search_result ff_book_result(const ff_book *book, ff_board board, const ff_book_move *move);
/* The best `wanted` of the moves that the book knows, and returns their squares. It has none where
 * the engine would search, or must pass. `book` may be NULL. */
uint64_t ff_rank_book_moves(const ff_book *book, ff_board board, int wanted, ff_ranking *out);
