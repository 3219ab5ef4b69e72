/* CSV and its kin. A table has a header that names its columns, or flags that number them. */
#include "base/memory.h"
#include "base/text/plain.h"
#include "core/notation.h"
#include "datasets/records/columns.h"
#include "datasets/records/format.h"
#include <stdio.h>
#include <strings.h>

#define DELIMITERS "\t,;| "

typedef struct {
    char delimiter;
    bool row_names;      /* R writes them first, and leaves them out of the header */
    int squares_column;  /* the first of 64 that are one board, or FF_ABSENT */
    int width;           /* of the header, or else of the first row; before squares are joined */
    uint64_t stray_line; /* between the header and the first row, and no record; or 0 */
    bool chosen;         /* the columns are */
    ff_columns columns;
    ff_row header, row, scratch;
} table;

/* The 64 names a1 to h8, or one word with 64 numbers that count up, as cell_0 to cell_63. */
static bool names_squares(const ff_row *header, int start) {
    const char *first = header->cells[start];
    const size_t stem = strcspn(first, "0123456789");
    const long first_number = strtol(first + stem, NULL, 10);
    for (int i = 0; i < FF_SQUARES; i++) {
        const char *name = header->cells[start + i];
        char counted[FF_SQUARES];
        snprintf(counted, sizeof counted, "%.*s%lu", (int)stem, first,
                 (unsigned long)first_number + (unsigned long)i);
        if (strcmp(name, counted) != 0 && strcasecmp(name, ff_move_name(i)) != 0) return false;
    }
    return true;
}

static int find_square_columns(const ff_row *header) {
    for (int start = 0; start + FF_SQUARES <= header->count; start++)
        if (names_squares(header, start)) return start;
    return FF_ABSENT;
}

/* Makes the 64 cells one, which is then read as any board is. */
static void join_squares(ff_row *row, int column) {
    if (column == FF_ABSENT || column + FF_SQUARES > row->count) return;
    char board[FF_ROW_BYTES + 2 * FF_SQUARES], *end = board;
    for (char **cell = row->cells + column; cell < row->cells + column + FF_SQUARES; cell++)
        end += sprintf(end, "%s ", **cell ? *cell : "-");
    ff_row_replace(row, column, FF_SQUARES, board);
}

static bool is_flag_value(const char *value, const char *name) {
    return value && !ff_is_number(value) && strcasecmp(value, name) == 0;
}

/* "Black" alone is more likely a side to move than a bitboard's name. */
static bool names_columns(const ff_reading *reading, const ff_row *row) {
    int known = 0, bitboards = 0;
    for (int i = 0; i < row->count; i++) {
        const char *name = row->cells[i];
        known += ff_names_column(name) || is_flag_value(reading->record_column, name) ||
                 is_flag_value(reading->side_column, name) ||
                 is_flag_value(reading->label_column, name);
        bitboards += ff_names_bitboard(name);
    }
    return row->count > 1 && (known || bitboards > 1);
}

bool ff_is_header(const ff_reading *reading, const char *line) {
    FF_SCOPED ff_row *row = FF_OWN(malloc(sizeof *row));
    for (const char *delimiter = DELIMITERS; row && *delimiter; delimiter++) {
        if (!strchr(line, *delimiter) || strlen(line) >= FF_TITLE_BYTES) continue;
        ff_error_free(ff_row_split(row, line, *delimiter, &(bool){0}));
        if (find_square_columns(row) != FF_ABSENT) return true;
        if (names_columns(reading, row) && !ff_line_holds_record(line)) return true;
    }
    return false;
}

/* A full-width comma or a curly quote within a cell must not split it, so cells are made plain
 * only after the line is split. */
static ff_error *split(table *self, const char *line, bool *open) {
    if (ff_is_ascii(line)) return ff_row_split(&self->row, line, self->delimiter, open);
    FF_TRY(ff_row_split(&self->scratch, line, self->delimiter, open));
    ff_row_clear(&self->row);
    for (int i = 0; i < self->scratch.count; i++) {
        FF_SCOPED char *plain = FF_OWN(ff_plain_record_text(self->scratch.cells[i]));
        if (!plain) return FF_NO_MEMORY();
        ff_row_add(&self->row, plain, strlen(plain));
    }
    self->row.overflowed |= self->scratch.overflowed;
    return NULL;
}

/* Splits the line in hand, as it is written unless its delimiter is full-width too. Columns of
 * words may end in a comment. */
static ff_error *join_and_split(ff_lines *lines, table *self, const char *plain, bool *open) {
    const char *line = strchr(lines->raw, self->delimiter) ? lines->raw : plain;
    const char *end = self->delimiter == ' ' ? ff_find_comment(line) : line + strlen(line);
    FF_TRY(ff_lines_join(lines, line, (size_t)(end - line)));
    FF_TRY(ff_lines_join(lines, " ", 1));
    return split(self, lines->joined, open);
}

/* Without empty cells at the end. */
static int filled_width(const ff_row *row) {
    int width = row->count;
    while (width && !*row->cells[width - 1]) width--;
    return width;
}

static bool numbers_a_column(const char *value) {
    return value && strcmp(value, FF_NO_COLUMN) != 0;
}

/* One name may stand over a board and its side to move, as OBF writes them. */
static void name_side_after_board(table *self) {
    for (int i = 0; i < self->header.count && self->header.count + 1 == self->row.count; i++)
        if (ff_cell_kind_of(self->row.cells[i]) == FF_CELL_BOARD &&
            ff_is_side(self->row.cells[i + 1]) && self->delimiter == ' ')
            ff_row_replace(&self->header, i + 1, 0, "");
}

/* Whether the line is the table's first row, with the delimiter in hand. `header` may be "". */
static ff_error *fits(ff_lines *lines, table *self, const char *header, const char *line,
                      bool *fit) {
    const ff_reading *reading = lines->reading;
    lines->joined_size = 0;
    bool open = false;
    FF_TRY(join_and_split(lines, self, line, &open));
    FF_TRY(ff_row_split(&self->header, header, self->delimiter, &(bool){0}));
    name_side_after_board(self);
    self->squares_column = find_square_columns(&self->header);
    self->width = *header ? self->header.count : self->row.count;
    const bool named = self->squares_column != FF_ABSENT || names_columns(reading, &self->header);
    if (self->squares_column != FF_ABSENT)
        ff_row_replace(&self->header, self->squares_column, FF_SQUARES, "board");
    *fit = open && named && self->delimiter != ' '; /* the rest of the row is yet to come */
    if (*fit || !ff_line_holds_record(line)) return NULL;
    /* Words of a sentence are a header only if there is one for each column. */
    const bool sentence = self->delimiter == ' ' && self->width != self->row.count;
    if (self->row.count < 2 || (*header && (!named || sentence))) return NULL;
    self->row_names =
        filled_width(&self->row) == self->width + 1 && ff_is_number(self->row.cells[0]);
    if (self->row_names) ff_row_replace(&self->row, 0, 1, NULL);
    join_squares(&self->row, self->squares_column);
    const ff_table_top top = {.header = &self->header, .first = &self->row};
    *fit = ff_columns_find_record(reading, top, &self->columns) || reading->record_column;
    return NULL;
}

static ff_error *try_header(ff_lines *lines, table *self, const char *header, const char *line,
                            bool *fit) {
    for (const char *delimiter = DELIMITERS; *delimiter && !*fit; delimiter++) {
        self->delimiter = *delimiter;
        FF_TRY(fits(lines, self, header, line, fit));
    }
    return NULL;
}

/* The header is a line above the rows, or a comment right above them, as NumPy writes it. */
static ff_error *recognise(ff_lines *lines, void *state, const char *line, bool *recognised) {
    table *self = state;
    const ff_reading *reading = lines->reading;
    if (strlen(line) >= FF_ROW_BYTES) return NULL;
    if (lines->header.number) FF_TRY(try_header(lines, self, lines->header.text, line, recognised));
    if (*recognised) {
        lines->titles.count--;
        if (lines->title.number > lines->header.number) self->stray_line = lines->title.number;
        return NULL;
    }
    const char *comment = lines->comment.text + strspn(lines->comment.text, "#%/ \t");
    if (*comment) FF_TRY(try_header(lines, self, comment, line, recognised));
    const bool numbered = numbers_a_column(reading->record_column) ||
                          numbers_a_column(reading->side_column) ||
                          numbers_a_column(reading->label_column);
    return numbered && !*recognised ? try_header(lines, self, "", line, recognised) : NULL;
}

/* A quoted cell may run over several lines. */
static ff_error *read_row(ff_lines *lines, table *self, const char *line) {
    for (lines->joined_size = 0; line && lines->joined_size < FF_ROW_BYTES;) {
        bool open = false;
        FF_TRY(join_and_split(lines, self, line, &open));
        if (!open) return NULL;
        FF_TRY(ff_lines_next(lines, &line));
    }
    return ff_lines_fatal(lines, FF_FAIL("a quote is never closed"));
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    table *self = state;
    record->line = self->stray_line;
    self->stray_line = 0;
    if (record->line) return FF_FAIL("'%.30s' has no moves or board", lines->title.text);
    const char *line = NULL;
    do { /* joined files repeat their header */
        FF_TRY(ff_lines_content(lines, &line));
        if (!line) return NULL;
    } while (strcmp(line, lines->header.text) == 0);
    record->line = lines->number;
    *found = FF_FOUND_RECORD;
    FF_TRY(read_row(lines, self, line));
    if (self->row_names) ff_row_replace(&self->row, 0, 1, NULL);
    /* A cell too many moves the others, and a decimal comma can do that without any other sign. */
    if (filled_width(&self->row) > self->width)
        return FF_FAIL("the row has %d cells, not %d; put quotes around a cell that holds '%c'",
                       filled_width(&self->row), self->width, self->delimiter);
    join_squares(&self->row, self->squares_column);
    const ff_table_top top = {.header = &self->header, .first = &self->row};
    if (!self->chosen) {
        if (!ff_columns_find_record(lines->reading, top, &self->columns) &&
            !lines->reading->record_column)
            return FF_FAIL("no column holds moves or a board");
        FF_TRY(ff_columns_choose(lines, top, &self->columns));
    }
    self->chosen = true;
    return ff_columns_read(lines, &self->columns, &self->row, record);
}

static const char *name(const void *state) {
    return ((const table *)state)->header.count ? "table" : "table with no header";
}

const ff_record_format ff_table_format = {
    .state_bytes = sizeof(table), .recognise = recognise, .next = next, .name = name};
