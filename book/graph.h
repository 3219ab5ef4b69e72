/* Changing a book: adding positions, and backing values up by minimax. */
#pragma once
#include "engine/book.h"

/* Entries on their way into a book, in any order and orientation. All zeros is empty. */
typedef struct {
    ff_book_entry *entries;
    size_t count, capacity;
} ff_book_additions;

/* A position with a value, and no leaf. */
static inline ff_book_entry ff_book_bare_entry(ff_board board, int value, int depth) {
    return (ff_book_entry){
        .board = board, .value = (int16_t)value, .leaf_move = FF_NO_MOVE, .depth = (uint8_t)depth};
}

/* Turns the entry to its canonical form, and appends it. */
FF_CHECKED ff_error *ff_book_additions_push(ff_book_additions *additions, ff_book_entry entry);
/* Moves them into the book, and frees them even after a failure. Of two entries for one position,
 * an addition wins over the book's, and among additions the deeper. Pointers to entries lapse. */
FF_CHECKED ff_error *ff_book_merge(ff_book *book, ff_book_additions *additions);

/* Some of a position's moves. */
typedef struct {
    uint64_t squares;
    bool pass;
} ff_move_set;

static inline bool ff_move_set_is_empty(ff_move_set set) {
    return !set.squares && !set.pass;
}

/* The legal moves that are not links. `board` need not be in the book. */
ff_move_set ff_book_unlinked(const ff_book *book, ff_board board);
/* Whether the entry has a leaf that is not also a link. A leaf is *overtaken* once the position
 * after it enters the book, and the best of the other moves must then be found. */
bool ff_book_has_leaf(const ff_book *book, const ff_book_entry *entry);

/* Gives each position the value of its best move. Unless NULL, `order` gets the index of every
 * entry, each after all that its links lead to. */
FF_CHECKED ff_error *ff_book_back_up(ff_book *book, uint32_t *order);
