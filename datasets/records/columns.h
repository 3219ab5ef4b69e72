/* What the columns of a table mean, and reading a row by them. A JSON object is a row too. */
#pragma once
#include "base/text/cells.h"
#include "datasets/records/lines.h"
#include "datasets/records/record.h"

enum { FF_ABSENT = -1, FF_SIDE_VALUE_BYTES = 32 };
/* The cell of a JSON member that is itself an object, or a list of no board and no game. */
#define FF_NESTED_CELL "{...}"

typedef enum {
    FF_CELL_OTHER,
    FF_CELL_MOVES,
    FF_CELL_BOARD,
    FF_CELL_MOVER_BITS, /* a bitboard, with the other side's in the second column */
    FF_CELL_BLACK_BITS
} ff_cell_kind;

typedef enum {
    FF_RECORD_COLUMN,
    FF_SECOND_COLUMN, /* the other bitboard, or the moves played from a board */
    FF_SIDE_COLUMN,
    FF_LABEL_COLUMN,
    FF_EXACT_COLUMN,
    FF_MOVE_COLUMN,
    FF_COLUMN_ROLES
} ff_column_role;

typedef struct {
    ff_cell_kind kind;       /* of the record's column */
    int of[FF_COLUMN_ROLES]; /* each a column from 0, or FF_ABSENT */
    bool named;              /* the record's column was found by its name, not by its content */
    int rival;               /* if not, another column with a record in it, or FF_ABSENT */
    /* In a side column of numbers or other words: the value given, its colour, and the other. */
    const char *given_value;
    ff_colour given_colour;
    char other_value[FF_SIDE_VALUE_BYTES];
} ff_columns;

/* A header, which may have no cells, with the first row below it. */
typedef struct {
    const ff_row *header, *first;
} ff_table_top;

/* Whether a header's cell is a usual name: of a record; of anything else that a table holds; of a
 * bitboard; of moves that answer a position, and so are no game. */
bool ff_names_record(const char *name);
bool ff_names_column(const char *name);
bool ff_names_bitboard(const char *name);
bool ff_names_answer(const char *name);

/* Finds the moves or the board, as --record-column says or else by name or content. */
bool ff_columns_find_record(const ff_reading *reading, ff_table_top top, ff_columns *columns);
/* Then settles the other columns, and says how. Where two readings are possible, the error names
 * the flag that settles it. */
FF_CHECKED ff_error *ff_columns_choose(ff_lines *lines, ff_table_top top, ff_columns *columns);
FF_CHECKED ff_error *ff_columns_read(ff_lines *lines, ff_columns *columns, const ff_row *row,
                                     ff_record *record);
/* Reads a cell that is a whole record. */
FF_CHECKED ff_error *ff_cell_read(ff_lines *lines, const char *cell, ff_record *record);

/* FF_CELL_BOARD if the cell begins with a board, FF_CELL_MOVES if it has only moves, several. */
ff_cell_kind ff_cell_kind_of(const char *cell);
/* The cell without a spreadsheet's marks for text, as in '--XO or ="--XO". */
const char *ff_cell_text(const char *cell);
bool ff_is_side(const char *cell);
bool ff_is_missing(const char *cell);
bool ff_is_number(const char *cell);
/* Whether two cells are the bitboards of a position. Two counts of discs are not. */
bool ff_are_bitboards(const char *own, const char *other);
/* The same for any two words that follow each other in the line. */
bool ff_holds_bitboards(const char *line);
