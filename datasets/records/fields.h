/* The fields that go with a board, and the record that they make:
 *
 *     position = board { side | score | move ":" score | move score } [moves] [remark]
 */
#pragma once
#include "datasets/records/board.h"
#include "datasets/records/moves.h"

typedef struct {
    ff_written_board board;
    ff_move_list moves; /* to play from the board; their text must last until the record is made */
    bool exact;
    int score_count;
    struct {
        float score; /* as the file gives it */
        int move;    /* or FF_NO_MOVE */
    } scores[FF_SQUARES];
} ff_fields;

/* Readies the fields for a board that is then filled in. */
void ff_fields_clear(ff_fields *fields);
/* Adds the fields of a text that follows the board. */
FF_CHECKED ff_error *ff_fields_scan(ff_lines *lines, const char *text, ff_fields *fields);
/* Clears the fields, then reads a board and what follows it. */
FF_CHECKED ff_error *ff_fields_read(ff_lines *lines, const char *text, ff_fields *fields);
/* Where no side to move is stated, it follows the flags, or says what it assumes, or refuses. */
FF_CHECKED ff_error *ff_fields_make_record(ff_lines *lines, const ff_fields *fields,
                                           ff_record *record);

/* Adds a score, which must be the whole text. */
FF_CHECKED ff_error *ff_fields_add_score(ff_fields *fields, const char *text);
/* Whether the whole text is a number, with a decimal point or comma. */
bool ff_parse_number(const char *text, float *number);
