/* CSV and its kin: finding the delimiter and the header, and reading the rows. */
#include "base/memory.h"
#include "base/text/plain.h"
#include "datasets/records/boards.h"
#include "datasets/records/columns.h"
#include "datasets/records/format.h"
#include "datasets/records/square_cells.h"
#include "datasets/records/transcript.h"
#include <stdio.h>
#include <string.h>

typedef struct {
    char delimiter;
    bool plain_first; /* the delimiter itself is full-width, so lines are made plain, then split */
    bool chosen;      /* the columns are */
    int squares_column; /* the first of 64 that are one board, or FF_ABSENT */
    bool number_boards; /* the last row had one */
    ff_columns columns;
    char header_line[FF_TITLE_BYTES];
    int width; /* of the header or the first row, whichever has more cells */
    ff_row header, row, scratch;
} table;

/* A full-width comma or a curly quote within a cell must not split it, so cells are made plain
 * only after the line is split. */
static ff_error *split_plain(table *self, const char *line, ff_row *row, bool *open) {
    if (ff_is_ascii(line)) return ff_row_split(row, line, self->delimiter, open);
    FF_TRY(ff_row_split(&self->scratch, line, self->delimiter, open));
    ff_row_clear(row);
    for (int i = 0; i < self->scratch.count; i++) {
        FF_SCOPED char *plain = FF_OWN(ff_plain_record_text(self->scratch.cells[i]));
        if (!plain) return FF_NO_MEMORY();
        ff_row_add(row, plain, strlen(plain));
    }
    row->overflowed |= self->scratch.overflowed;
    return NULL;
}

/* Columns of words may end in a comment; other tables may have any text in a cell. */
static ff_error *split(table *self, const char *line, ff_row *row, bool *open) {
    FF_TRY(split_plain(self, line, row, open));
    for (int i = 1; self->delimiter == ' ' && i < row->count; i++)
        if (ff_is_comment(row->cells[i])) row->count = i;
    return NULL;
}

/* Without empty cells at the end. */
static int filled_width(const ff_row *row) {
    int width = row->count;
    while (width && !*row->cells[width - 1]) width--;
    return width;
}

static bool any_cell(const ff_row *row, bool (*test)(const char *cell)) {
    for (int i = 0; i < row->count; i++)
        if (test(row->cells[i])) return true;
    return false;
}

static bool is_moves(const char *cell) {
    int squares = 0;
    return ff_cell_kind_of(cell, &squares) == FF_CELL_MOVES;
}

static bool is_only_a_board(const char *cell) {
    ff_written_board board;
    const char *start = ff_find_board(cell), *rest = NULL;
    ff_error *error = start ? ff_scan_board(start, &board, &rest) : NULL;
    ff_error_free(error);
    return start && (error || !rest[strspn(rest, " \";]")]);
}

static bool names_a_column(const char *value) {
    return value && strcmp(value, FF_NO_COLUMN) != 0;
}

/* Whether the line needs columns to be understood. A board with a side and a score does not. */
static bool boards_need_columns(const ff_source *source, const table *self, bool quoted) {
    const ff_reading *reading = source->reading;
    const ff_row *row = &self->row;
    const int record = self->columns.record;
    if (!is_only_a_board(row->cells[record])) return false;
    if (self->number_boards || self->squares_column != FF_ABSENT) return true;
    if (names_a_column(reading->label_column) || names_a_column(reading->side_column)) return true;
    int numbers = 0;
    for (int i = record + 1; i < row->count; i++) {
        const bool late_side = numbers && ff_is_side(row->cells[i]);
        if (late_side || ff_find_board(row->cells[i])) return true;
        numbers += ff_is_number(row->cells[i]);
    }
    if (numbers > 1 && !any_cell(row, is_moves)) return true;
    if (self->delimiter == ' ')
        return self->header.count == row->count && any_cell(&self->header, ff_names_side);
    return quoted || record > 0 || any_cell(&self->header, ff_names_anything);
}

/* Moves that run on from cell to cell are a transcript with commas, and numbers around moves need
 * no columns. */
static bool moves_need_columns(const table *self, bool quoted) {
    enum { SHORT_CELL_SQUARES = 8 };
    const ff_row *row = &self->row;
    const int record = self->columns.record;
    int squares = 0;
    ff_cell_kind_of(row->cells[record], &squares);
    const bool runs_on =
        is_moves(ff_row_cell(row, record - 1)) || is_moves(ff_row_cell(row, record + 1));
    if (self->delimiter == ' ' || (runs_on && squares < SHORT_CELL_SQUARES)) return false;
    bool words = false;
    for (int i = 0; i < row->count; i++) {
        ff_move_run run;
        ff_scan_moves(row->cells[i], &run);
        words |= i != record && !run.count && *run.stop;
    }
    return words || quoted || self->header.count == row->count;
}

/* The header is the last title line, or else a comment right above, as NumPy writes it. */
static const char *header_text(const ff_source *source) {
    const bool comment_is_last = source->comment.number > source->title.number;
    if (source->title.number || !comment_is_last) return source->title.text;
    return source->comment.text + strspn(source->comment.text, "#%/ \t");
}

/* R leaves its column of row names out of the header, and "board" may head a side to move too. */
static void align_header(table *self) {
    ff_columns found;
    const ff_row no_header = {0};
    if (self->header.count + 1 != self->row.count ||
        !ff_columns_find_record(&no_header, &self->row, &found))
        return;
    if (ff_names_record(ff_row_cell(&self->header, found.record - 1)) &&
        ff_is_number(self->row.cells[0]) &&
        !ff_names_record(ff_row_cell(&self->header, found.record)))
        ff_row_insert(&self->header, 0, "");
    else if (ff_is_side(ff_row_cell(&self->row, found.record + 1)) &&
             !any_cell(&self->header, ff_names_side))
        ff_row_insert(&self->header, found.record + 1, "");
}

static void join_boards(const ff_source *source, table *self) {
    ff_join_square_cells(&self->row, self->squares_column, false);
    self->number_boards = ff_spell_number_boards(&self->row, source->reading);
}

static ff_error *split_header(const ff_source *source, table *self) {
    bool open = false;
    FF_TRY(split(self, header_text(source), &self->header, &open));
    self->squares_column = ff_find_square_columns(&self->header, &self->row);
    ff_join_square_cells(&self->header, self->squares_column, true);
    join_boards(source, self);
    align_header(self);
    const bool as_wide = self->header.count == self->row.count ||
                         filled_width(&self->header) == filled_width(&self->row);
    const bool known = any_cell(&self->header, ff_names_anything);
    /* Words of a sentence, or of a comment, are a header only if they fit in every way. */
    const bool doubtful = self->delimiter == ' ' || !source->title.number;
    const bool lone_title = self->header.count == 1 && self->row.count > 1;
    if (lone_title || !(doubtful ? as_wide && known : as_wide || known))
        ff_row_clear(&self->header);
    return NULL;
}

/* Whether the line is a table's first row, with the delimiter in hand. With `by_name`, only a
 * header can say so. */
static ff_error *fits(ff_source *source, table *self, const char *line, bool by_name, bool *fit) {
    self->plain_first = !strchr(source->raw, self->delimiter);
    if (!self->plain_first) line = source->raw;
    bool open = false;
    FF_TRY(split(self, line, &self->row, &open));
    const bool quoted = strchr(line, '"');
    const bool last_try = self->delimiter == '|' && !by_name; /* for a single, quoted column */
    if (self->row.count < 2 && !(quoted && last_try)) return NULL;
    FF_TRY(split_header(source, self));
    if (!ff_columns_find_record(&self->header, &self->row, &self->columns)) return NULL;
    const ff_columns *columns = &self->columns;
    const char *cell = ff_row_cell(&self->row, columns->record);
    int squares = 0;
    const bool bitboards =
        columns->kind == FF_CELL_MOVER_BITS || columns->kind == FF_CELL_BLACK_BITS;
    const bool sound = bitboards || ff_cell_kind_of(cell, &squares) != FF_CELL_OTHER;
    if (!sound && any_cell(&self->row, ff_names_record)) return NULL; /* this is the real header */
    if (by_name) {
        const bool named = ff_names_record(ff_row_cell(&self->header, columns->record)) ||
                           columns->second != FF_ABSENT;
        *fit = bitboards || (named && self->delimiter != ' ');
    } else if (sound && names_a_column(source->reading->record_column)) {
        *fit = true;
    } else if (sound && !bitboards) {
        *fit = columns->kind == FF_CELL_BOARD ? boards_need_columns(source, self, quoted)
                                              : moves_need_columns(self, quoted);
    }
    return NULL;
}

static ff_error *recognise(ff_source *source, void *state, char *line, bool *recognised) {
    table *self = state;
    ff_move_run run;
    ff_scan_moves(line, &run);
    if (run.squares && ff_is_comment(run.stop)) return NULL;
    for (int by_name = 1; by_name >= 0 && !*recognised; by_name--)
        for (const char *delimiter = "\t,;| "; *delimiter && !*recognised; delimiter++) {
            self->delimiter = *delimiter;
            FF_TRY(fits(source, self, line, by_name, recognised));
        }
    if (!*recognised) return NULL;
    self->width = self->header.count > self->row.count ? self->header.count : self->row.count;
    if (!self->header.count || !source->title.number) return NULL;
    memcpy(self->header_line, source->title.text, sizeof self->header_line);
    source->titles.count--;
    return NULL;
}

/* A quoted cell may run over several lines. */
static ff_error *read_row(ff_source *source, table *self, char *line) {
    char joined[FF_ROW_BYTES];
    for (size_t used = 0; line;) {
        if (!self->plain_first) line = source->raw;

        const size_t length = strlen(line);
        if (used + length + 2 > sizeof joined)
            return FF_FAIL("the row is longer than 16 KB, or a quote is open");
        if (used) joined[used++] = ' ';
        memcpy(joined + used, line, length + 1);
        used += length;
        bool open = false;
        FF_TRY(split(self, joined, &self->row, &open));
        if (!open) return NULL;
        FF_TRY(ff_source_line(source, &line));
    }
    return FF_FAIL("a quote is never closed");
}

/* A cell too many moves the others, and a decimal comma can do that without any other sign. */
static ff_error *check_width(const table *self) {
    const int named = self->header.count ? self->header.count : self->width;
    const bool matters = self->columns.label != FF_ABSENT && self->delimiter != ' ';
    if (!matters || filled_width(&self->row) <= named) return NULL;
    return FF_FAIL("the row has %d cells, not %d; put quotes around a cell that holds '%c'",
                   filled_width(&self->row), named, self->delimiter);
}

static ff_error *next(ff_source *source, void *state, ff_record *record, ff_found *found) {
    table *self = state;
    char *line = NULL;
    do { /* joined files repeat their header */
        FF_TRY(ff_source_content(source, &line));
        if (!line) return NULL;
    } while (strcmp(line, self->header_line) == 0);
    record->line = source->line;
    *found = FF_FOUND_RECORD;
    FF_TRY(read_row(source, self, line));
    join_boards(source, self);
    if (self->number_boards) FF_TRY(ff_check_number_boards(source));
    if (!self->chosen) FF_TRY(ff_columns_choose(source, &self->header, &self->row, &self->columns));
    self->chosen = true;
    FF_TRY(check_width(self));
    return ff_columns_read(source, &self->columns, &self->row, record);
}

static const char *name(const void *state) {
    return ((const table *)state)->header.count ? "table" : "table with no header";
}

const ff_record_format ff_table_format = {
    .state_bytes = sizeof(table), .recognise = recognise, .next = next, .name = name};
