/* Looking up an opening book. book/ grows books and has their other files.
 *
 * A book is a set of positions, each stored once for its 8 symmetries. A move that leads to another
 * of them is a *link*, and has that position's value. Of the other moves a position knows only the
 * best, its *leaf*. A pass is a move like any other. Scores are for the mover, in units of FF_DISC.
 * Any number of threads may read one book. */
#pragma once
#include "base/random.h"
#include "core/game.h"
#include "eval/layers.h"

typedef struct {
    ff_board board; /* canonical */
    int16_t value;  /* by minimax over the links and the leaf */
    int16_t leaf_score;
    uint8_t leaf_move; /* on `board`; FF_NO_MOVE, with a score of 0, if there is no leaf */
    uint8_t depth;     /* of the search that found the leaf; 0 if unknown */
    uint16_t reserved; /* zero */
} ff_book_entry;

/* All zeros is an empty book. */
typedef struct {
    ff_book_entry *entries; /* owned; in the order of ff_book_compare, without repeats */
    size_t count;
} ff_book;

enum { FF_BOOK_MAX_POSITIONS = 1000000000 };

/* Leaves the book empty. */
void ff_book_free(ff_book *book);
/* Orders boards by the mover's discs, then by the opponent's. */
int ff_book_compare(ff_board a, ff_board b);
/* Refuses a book that breaks a rule above, or has an illegal leaf or an impossible score. */
FF_CHECKED ff_error *ff_book_check(const ff_book *book);
/* Of all entries, so it is the same in each of our files. It identifies a book to a match. */
uint64_t ff_book_hash(const ff_book *book);

/* The entry of a board in any orientation, or NULL. `book` may be NULL, here and below. */
const ff_book_entry *ff_book_find(const ff_book *book, ff_board board);

typedef struct {
    int move; /* a square or FF_PASS, on the board that was asked about */
    int score;
    int depth;                 /* as in the entry that the score comes from */
    const ff_book_entry *link; /* the position after the move; NULL for a leaf */
} ff_book_move;

typedef struct {
    int count;
    ff_book_move moves[FF_SQUARES]; /* the best first; among equals, by square */
} ff_book_moves;

/* The moves that the book knows, and none if it lacks the position. Moves that are equal by
 * symmetry are all listed. */
void ff_book_lookup(const ff_book *book, ff_board board, ff_book_moves *out);
/* One of the moves that lose at most `loss` against the best, each as likely as the next. With a
 * NULL `random`, the first best. False if the caller must search: the book lacks the position, or
 * has reason to think that a move which it does not know is much better. */
bool ff_book_choose(const ff_book *book, ff_board board, int loss, ff_random *random,
                    ff_book_move *out);
/* `move`, then the best moves for as long as the book has any. Returns their number. */
int ff_book_line(const ff_book *book, ff_board board, int move, uint8_t line[FF_MAX_PLIES]);

/* The flat form, which needs no library to read (docs/format-book.md). Reading refuses damage, and
 * leaves `out` empty on failure. */
bool ff_book_is_flat(const void *data, size_t size);
/* `data` may lie at any address, and is not needed afterwards. */
FF_CHECKED ff_error *ff_book_read_flat(const void *data, size_t size, ff_book *out);
FF_CHECKED ff_error *ff_book_load_flat(const char *path, ff_book *out);
/* A whole file's bytes, for the caller to free. */
FF_CHECKED ff_error *ff_book_flatten(const ff_book *book, void **data, size_t *size);
