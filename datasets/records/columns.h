/* What the columns of a table mean, and reading a row by them. A JSON object is a row too. */
#pragma once
#include "base/text/cells.h"
#include "datasets/records/record.h"
#include "datasets/records/source.h"

enum { FF_ABSENT = -1, FF_SIDE_VALUE_BYTES = 32 };

typedef enum {
    FF_CELL_OTHER,
    FF_CELL_MOVES,
    FF_CELL_BOARD,
    FF_CELL_MOVER_BITS, /* a bitboard, with the other side's in `second` */
    FF_CELL_BLACK_BITS
} ff_cell_kind;

/* Where each thing is: a column from 0, or FF_ABSENT. */
typedef struct {
    ff_cell_kind kind; /* of `record` */
    int record;
    int second; /* the other bitboard, or the moves played from a board */
    int side, label, exact, move;
    /* In a side column of numbers or other words, the values seen so far. */
    const char *black_value, *white_value;
    char other_value[FF_SIDE_VALUE_BYTES];
} ff_columns;

/* Moves or a board, if that is all that the cell holds. `squares` gets the count of moves. */
ff_cell_kind ff_cell_kind_of(const char *cell, int *squares);
/* The cell without a spreadsheet's marks for text, as in '--XO or ="--XO". */
const char *ff_cell_text(const char *cell);
bool ff_is_side(const char *cell);
bool ff_is_missing(const char *cell);
bool ff_is_number(const char *cell);
bool ff_parse_bitboard(const char *cell, uint64_t *squares);
/* Whether a header's cell is a usual name for moves or a board; for a side to move; for anything
 * that is read. */
bool ff_names_record(const char *name);
bool ff_names_side(const char *name);
bool ff_names_anything(const char *name);

/* Finds the moves or the board, and sets the first three fields. `header` may have no cells. */
bool ff_columns_find_record(const ff_row *header, const ff_row *first, ff_columns *columns);
/* Settles every column from the flags, the header and the first row, and says how. Where two
 * readings are possible, the error names the flag that settles it. */
FF_CHECKED ff_error *ff_columns_choose(ff_source *source, const ff_row *header, const ff_row *first,
                                       ff_columns *columns);
/* Changes the row's text. */
FF_CHECKED ff_error *ff_columns_read(ff_source *source, ff_columns *columns, ff_row *row,
                                     ff_record *record);
