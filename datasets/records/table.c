/* CSV and its kin, with a column of transcripts or of boards. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/format.h"
#include <stdio.h>
#include <string.h>

enum { MAX_CELLS = 256, ROW_MAX = 1 << 14 };

typedef struct {
    char text[ROW_MAX];
    char *cells[MAX_CELLS];
    int count;
    bool open; /* it ends within quotes */
} row;

static void split(const char *line, char delimiter, row *out) {
    char *to = out->cells[0] = out->text;
    out->count = 1;
    out->open = false;
    for (bool quoted = false, blank = true; *line && to < out->text + ROW_MAX - 1; line++) {
        if (*line == '"' && (blank || quoted)) {
            quoted = true;
            out->open = !out->open;
        } else if (*line == delimiter && !out->open && out->count < MAX_CELLS) {
            *to++ = '\0';
            out->cells[out->count++] = to;
            quoted = false, blank = true;
        } else {
            blank = blank && (*line == ' ' || *line == '\t');
            *to++ = *line;
        }
    }
    *to = '\0';
    for (int i = 0; i < out->count; i++) out->cells[i] = ff_text_trim(out->cells[i]);
}

/* The column with the first of these names that the header has, or -1. */
static int column_named(const row *header, const char *const *names) {
    for (; *names; names++)
        for (int i = 0; i < header->count; i++) {
            for (char *gap = header->cells[i]; (gap = strpbrk(gap, " -")); gap++) *gap = '_';
            if (strcasecmp(header->cells[i], *names) == 0) return i;
        }
    return -1;
}
#define COLUMN(header, ...) column_named(header, (const char *const[]){__VA_ARGS__, NULL})

/* The cell with a board or the most moves, or -1. Moves that run on from cell to cell are a
 * transcript with commas, not a table. */
static int record_column(const row *first, bool quoted) {
    int best = -1, most = 1, others = 0;
    for (int i = 0; i < first->count; i++) {
        const char *cell = first->cells[i], *rest = NULL;
        const int moves = ff_looks_like_board(cell) ? 99 : ff_leading_moves(cell, &rest);
        int move = 0;
        if (moves > most) best = i, most = moves;
        others += *cell && !moves && !ff_move_scan(cell, &move);
    }
    const char *rest = NULL;
    for (int i = best - 1; best >= 0 && most < 8 && i <= best + 1; i += 2)
        if (i >= 0 && i < first->count && ff_leading_moves(first->cells[i], &rest)) return -1;
    return others || quoted ? best : -1;
}

static bool fits(ff_source *source, const char *line, char delimiter) {
    row header, first;
    split(line, delimiter, &first);
    split(source->header, delimiter, &header);
    const bool quoted = strchr(line, '"');
    if (first.count == 1 && !(quoted && delimiter == '|')) return false; /* '|' is tried last */
    const int found = record_column(&first, quoted);
    int named = COLUMN(&header, "board", "moves", "game_moves", "transcript");
    if (named >= 0 && found >= 0 &&
        (named >= first.count || !first.cells[named][strspn(first.cells[named], "0123456789")]))
        named = -1; /* a count of moves */
    if (named < 0 && (found < 0 || (!quoted && ff_looks_like_board(line)))) return false;
    source->table = (ff_table_layout){.delimiter = delimiter,
                                      .record = named >= 0 ? named : found,
                                      .side = COLUMN(&header, "to_move", "side", "turn"),
                                      .label = COLUMN(&header, "label", "score", "value"),
                                      .exact = COLUMN(&header, "exact"),
                                      .move = COLUMN(&header, "move")};
    if (header.count == 1 && source->table.record == first.count - 2)
        source->table.label = first.count - 1;
    return named < 0 || header.count > 1 || quoted;
}

bool ff_table_recognise(ff_source *source, const char *line) {
    const char *rest = NULL;
    if (ff_leading_moves(line, &rest) && ff_is_comment(rest)) return false;
    for (const char *delimiter = "\t,;|"; *delimiter; delimiter++)
        if (fits(source, line, *delimiter)) return true;
    return false;
}

static char *cell_at(const row *cells, int column) {
    return column >= 0 && column < cells->count && *cells->cells[column] ? cells->cells[column]
                                                                         : NULL;
}

static ff_error *read_position(const row *cells, const ff_table_layout *table, ff_record *record) {
    const char *side = cell_at(cells, table->side), *label = cell_at(cells, table->label);
    const char *exact = cell_at(cells, table->exact), *move = cell_at(cells, table->move);
    char text[ROW_MAX];
    snprintf(text, sizeof text, "%s %s", cell_at(cells, table->record), side ? side : "");
    FF_TRY(ff_board_line_parse(ff_text_trim(text), record));
    if (record->game.count) return NULL;
    if (move && (!ff_move_scan(move, &record->known.move) ||
                 !ff_board_is_legal(record->game.board, record->known.move)))
        return FF_FAIL("the move '%.20s' is illegal", move);
    return label ? ff_record_set_score(record, label, exact && strchr("1TtYy", *exact)) : NULL;
}

/* A quoted cell may run over several lines. */
static ff_error *read_row(ff_source *source, const char *line, row *cells) {
    char joined[ROW_MAX];
    for (size_t used = 0; line;) {
        used += (size_t)snprintf(joined + used, ROW_MAX - used, "%s ", line);
        if (used >= ROW_MAX) return FF_FAIL("the row is longer than 16 KB, or a quote is open");
        split(joined, source->table.delimiter, cells);
        if (!cells->open) return NULL;
        char *more = NULL;
        FF_TRY(ff_source_line(source, &more));
        line = more;
    }
    return FF_FAIL("a quote is never closed");
}

ff_error *ff_table_next(ff_source *source, ff_record *record, ff_found *found) {
    char *line = NULL;
    FF_TRY(ff_source_row(source, record, &line));
    if (!line) return NULL;
    *found = FF_FOUND_RECORD;
    row cells;
    cells.count = 0;
    FF_TRY(read_row(source, line, &cells));
    char *cell = cell_at(&cells, source->table.record);
    if (!cell) return FF_FAIL("column %d has no moves or board", source->table.record + 1);
    return ff_looks_like_board(cell) ? read_position(&cells, &source->table, record)
                                     : ff_transcript_parse(cell, record);
}
