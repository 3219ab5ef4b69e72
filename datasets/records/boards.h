/* Finding boards in text, with their side to move and their scores. */
#pragma once
#include "datasets/records/record.h"
#include "datasets/records/source.h"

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

/* Where a board begins in the text, or NULL. It is loose, so that a board with a fault is still
 * taken for one, and its fault named. */
const char *ff_find_board(const char *text);
/* Reads 64 squares, with any side to move right before or after. `rest` gets what follows. */
FF_CHECKED ff_error *ff_scan_board(const char *text, ff_written_board *board, const char **rest);
/* Whether the text is one row of a diagram. If so, copies its squares and gives what follows. */
bool ff_scan_diagram_row(const char *text, char squares[8], const char **rest);
/* Edax's FEN: row 8 comes first, p is Black and P is White. */
FF_CHECKED ff_error *ff_scan_fen(const char *text, ff_written_board *board, const char **rest);

/* Reads a word such as X, w or Black, and returns the text after it; NULL if there is none. */
const char *ff_scan_colour(const char *text, ff_colour *colour);
/* The side named by words such as "White to move" or "turn: X" anywhere in the text. */
ff_side ff_find_side_phrase(const char *text);
/* Whether the whole text is a number, with a decimal point or comma. */
bool ff_parse_score(const char *text, float *score);

/* Starts the record at the board. Where no side to move is stated, it follows the flags, or says
 * what it assumes, or refuses. */
FF_CHECKED ff_error *ff_start_at_board(ff_source *source, const ff_written_board *board,
                                       ff_record *record);
/* Takes the whole text as the score of the record's start. */
FF_CHECKED ff_error *ff_set_score(const ff_source *source, const char *text, bool exact,
                                  ff_record *record);
/* Reads what follows a board and its side: a score, OBF's scored moves, or moves to play. Changes
 * the text. */
FF_CHECKED ff_error *ff_read_after_board(ff_source *source, char *text, ff_record *record);
