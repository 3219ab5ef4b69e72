/* The grammar of a board's squares and of a side to move, as docs/reading.md states it. */
#pragma once
#include "core/game.h"
#include "datasets/records/lines.h"

enum { FF_BOARD_SIDE = 8 }; /* squares in a row */

/* A side to move that a file may or may not state. */
typedef struct {
    bool stated;
    ff_colour colour;
} ff_side;

/* A board as it is written, before anything is assumed. */
typedef struct {
    uint64_t discs[2]; /* by colour */
    bool lettered; /* in b and w, which name colours; X and O may stand for mover and opponent */
    ff_side side;
} ff_written_board;

/* The first word at which a board begins, or NULL. Half a board is enough, so that one with a
 * fault is still taken for a board, and its fault named. */
const char *ff_find_board(const char *text);
/* Reads 64 squares or a FEN, and moves `text` past them. On a board of numbers, also reads the
 * number that follows as the side to move, if the file has one. */
FF_CHECKED ff_error *ff_scan_board(ff_lines *lines, const char **text, ff_written_board *board);
/* If the text is one row of a diagram, copies its squares and returns what stands beside them. */
const char *ff_scan_diagram_row(const char *text, char squares[FF_BOARD_SIDE]);

/* Reads a word such as X, w or Black, and returns the text after it; NULL if there is none. */
const char *ff_scan_colour(const char *text, ff_colour *colour);
/* The same for words such as "White to move" or "turn: X". */
const char *ff_scan_side_phrase(const char *text, ff_colour *colour);
/* The side that such words name anywhere in the text. */
ff_side ff_find_side_phrase(const char *text);
