/* What the moves of a game have cost. */
#pragma once
#include "engine/book.h"
#include "search/search.h"

typedef struct {
    int number; /* in the game, from 1, not counting passes */
    ff_colour colour;
    int move, best_move;
    int played_score, best_score; /* played_score <= best_score */
    bool exact;
    bool from_book;
    uint64_t nodes;
    double seconds;
} ff_move_review;

typedef struct {
    int count;
    ff_move_review moves[FF_SQUARES];
} ff_game_review;

/* Compares a legal move on a square with the best one, at the same depth of 1 or more. It leaves
 * the number and the colour unset. */
ff_move_review ff_review_move(ff_search *search, ff_board board, int move,
                              const ff_search_limits *limits);
/* Reviews every move but the passes and the first `opening_moves`. It takes the scores of `book`,
 * which may be NULL, where that knows the move, and otherwise a cleared search with the whole of
 * the limits. */
void ff_review_game(ff_search *search, const ff_book *book, const ff_game *game, int opening_moves,
                    const ff_search_limits *limits, ff_game_review *out);

/* In score units. */
static inline int ff_review_loss(const ff_move_review *review) {
    return review->best_score - review->played_score;
}

typedef enum { FF_SOUND_MOVE, FF_MISTAKE, FF_BLUNDER } ff_move_mark;

/* A mistake loses 4 discs or more. A blunder is a mistake that also gives up a lead, or an even
 * game, for a deficit. */
ff_move_mark ff_review_mark(const ff_move_review *review);
