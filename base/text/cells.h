/* One row of a table, and splitting CSV into one. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

enum { FF_MAX_CELLS = 256, FF_ROW_BYTES = 1 << 14 };

typedef struct {
    int count;
    bool overflowed; /* cells past the limits were left out */
    char *cells[FF_MAX_CELLS];
    size_t used;
    char text[FF_ROW_BYTES];
} ff_row;

void ff_row_clear(ff_row *row);
/* Appends a copy of the text, trimmed. */
void ff_row_add(ff_row *row, const char *text, size_t length);
/* Replaces `count` cells by one with this text, or by none if it is NULL. */
void ff_row_replace(ff_row *row, int column, int count, const char *text);
/* The cell in a column from 0; "" where there is none. */
const char *ff_row_cell(const ff_row *row, int column);

/* Fills the row from a line of CSV. With a space for delimiter, a run of them is one. `open` tells
 * that the line ends within quotes, so that it goes on in the next. */
FF_CHECKED ff_error *ff_row_split(ff_row *row, const char *line, char delimiter, bool *open);
