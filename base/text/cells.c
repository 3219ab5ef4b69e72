#include "base/text/cells.h"
#include "base/text/text.h"
#include <csv.h>
#include <string.h>

void ff_row_clear(ff_row *row) {
    row->count = 0;
    row->used = 0;
    row->overflowed = false;
}

void ff_row_add(ff_row *row, const char *text, size_t length) {
    row->overflowed |= row->count == FF_MAX_CELLS || length >= FF_ROW_BYTES - row->used;
    if (row->overflowed) return;
    char *cell = row->text + row->used;
    if (length) memcpy(cell, text, length);
    cell[length] = '\0';
    row->used += length + 1;
    row->cells[row->count++] = ff_text_trim(cell);
}

void ff_row_replace(ff_row *row, int column, int count, const char *text) {
    const int after = row->count - column - count;
    if (after < 0) return;
    if (text) ff_row_add(row, text, strlen(text));
    if (row->overflowed) return;
    char *added = row->cells[row->count - 1];
    row->count = column + (text != NULL) + after;
    memmove(&row->cells[row->count - after], &row->cells[column + count],
            (size_t)after * sizeof *row->cells);
    if (text) row->cells[column] = added;
}

const char *ff_row_cell(const ff_row *row, int column) {
    return column >= 0 && column < row->count ? row->cells[column] : "";
}

static void add_cell(void *text, size_t length, void *row) {
    ff_row_add(row, text, length);
}

static void add_word(void *text, size_t length, void *row) {
    if (length) ff_row_add(row, text, length);
}

ff_error *ff_row_split(ff_row *row, const char *line, char delimiter, bool *open) {
    ff_row_clear(row);
    struct csv_parser parser;
    if (csv_init(&parser, 0) != 0) return FF_NO_MEMORY();
    csv_set_delim(&parser, (unsigned char)delimiter);
    void (*const add)(void *, size_t, void *) = delimiter == ' ' ? add_word : add_cell;
    const size_t length = strlen(line);
    const bool parsed = csv_parse(&parser, line, length, add, NULL, row) == length;
    /* Stray quotes within a cell are let pass, but not one that is still open at the end. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    *open = csv_fini(&parser, add, NULL, row) != 0;
    csv_free(&parser);
    return parsed ? NULL : FF_NO_MEMORY();
}
