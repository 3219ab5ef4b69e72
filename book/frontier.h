/* Where a book should grow next: where play is likeliest to leave it.
 *
 * This is drop-out expansion with chances in place of costs. One side follows the book and the
 * other errs now and then. Each chooses a move that loses d discs with a weight of exp(-d /
 * spread). The chance of reaching a position is summed over both colours, and over all its
 * transpositions. */
#pragma once
#include "datasets/openings.h"
#include "engine/book.h"

typedef struct {
    const ff_openings *openings; /* where play begins; not empty */
    double spread;               /* the opponent's, in discs; the book's own is half of it */
    int max_plies;               /* no position with more discs played is added */
    int depth;                   /* a leaf from a shallower search is searched again */
} ff_frontier_settings;

typedef enum {
    FF_FIND_NEXT_LEAF, /* the leaf has been overtaken */
    FF_SEARCH_AGAIN,   /* there is no leaf though there could be, or only a shallow one */
    FF_EXPAND_LEAF     /* the position after the leaf is to enter the book */
} ff_frontier_need;

typedef struct {
    uint32_t index; /* of the entry */
    ff_frontier_need need;
    double chance;
} ff_frontier_item;

/* Backs the book up, and lists the entries that need work, for the caller to free: those with an
 * overtaken leaf first, then the likeliest. */
FF_CHECKED ff_error *ff_book_frontier(ff_book *book, const ff_frontier_settings *settings,
                                      ff_frontier_item **items, size_t *count);

/* Discs played since the standard start. */
static inline int ff_book_plies(ff_board board) {
    return ff_board_empties(FF_START) - ff_board_empties(board);
}
