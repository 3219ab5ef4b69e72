/* Boards as arrays are saved: a cell for each square, or squares as numbers. They are rewritten as
 * one cell of X, O and -, so that the rest of a table's reader need not know them. */
#pragma once
#include "base/text/cells.h"
#include "datasets/records/source.h"

/* The first of 64 columns that are a board's squares, or FF_ABSENT. `header` may have no cells. */
int ff_find_square_columns(const ff_row *header, const ff_row *first);
/* Makes those 64 cells one. In a header, it is called "board". */
void ff_join_square_cells(ff_row *row, int column, bool is_header);
/* A square's cell as one character: itself, a digit, 'n' for -1, or '?' if it is no square. */
char ff_square_of_cell(const char *cell);
/* Spells each cell of 64 such digits in X, O and -. Returns whether there was one. */
bool ff_spell_number_boards(ff_row *row, const ff_reading *reading);
/* For a row that had one: fails unless the flags say which number is Black. */
FF_CHECKED ff_error *ff_check_number_boards(ff_source *source);
