/* The readers and writers behind book/formats.h, and what they share. docs/format-book.md has the
 * layouts. Both peers' files are little-endian, as our processors are, and count in whole discs.
 *
 * A reader gets a whole file that its format's test has passed, and an empty book, which the caller
 * frees after a failure too. A writer's caller checks the stream. */
#pragma once
#include "book/graph.h"
#include <math.h>
#include <stdio.h>

enum { FF_PEER_MAX_LEVEL = 60 };

static inline int8_t ff_whole_discs(int score) {
    return (int8_t)lround((double)score / FF_DISC);
}

static inline uint8_t ff_peer_level(const ff_book_entry *entry) {
    return entry->depth < FF_PEER_MAX_LEVEL ? entry->depth : FF_PEER_MAX_LEVEL;
}

static inline bool ff_is_margin(int discs) {
    return discs >= -FF_SQUARES && discs <= FF_SQUARES;
}

/* Whether a game from the standard start could have this board, as far as is quickly seen. */
static inline bool ff_is_peer_board(ff_board board) {
    return !(board.mover & board.opponent) &&
           ((board.mover | board.opponent) & FF_CENTRE) == FF_CENTRE;
}

bool ff_is_edax_book(const void *data, size_t size);
FF_CHECKED ff_error *ff_edax_book_read(const void *data, size_t size, ff_book *book);
FF_CHECKED ff_error *ff_edax_book_write(const ff_book *book, FILE *stream);

bool ff_is_egaroucid_book(const void *data, size_t size);
FF_CHECKED ff_error *ff_egaroucid_book_read(const void *data, size_t size, ff_book *book);
/* Adds to the book the positions that Egaroucid needs in order to play its moves. */
FF_CHECKED ff_error *ff_egaroucid_book_write(ff_book *book, FILE *stream);

FF_CHECKED ff_error *ff_transcript_book_write(const ff_book *book, FILE *stream);
