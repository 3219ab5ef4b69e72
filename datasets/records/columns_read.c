/* What cells hold, and making a record of a row. */
#include "base/memory.h"
#include "core/ggf.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/columns.h"
#include "datasets/records/transcript.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *ff_cell_text(const char *cell) {
    while (*cell == '\'' || *cell == '=' || *cell == '"') cell++;
    return cell;
}

static bool is_ggf(const char *cell) {
    return cell[0] == '(' && cell[1] == ';';
}

ff_cell_kind ff_cell_kind_of(const char *cell, int *squares) {
    cell = ff_cell_text(cell);
    *squares = is_ggf(cell) ? FF_SQUARES : 0;
    if (is_ggf(cell)) return FF_CELL_MOVES;
    const char *board = ff_find_board(cell);
    if (board) return board <= cell + strspn(cell, "[8 ") ? FF_CELL_BOARD : FF_CELL_OTHER;
    ff_move_run run;
    ff_scan_moves(cell, &run);
    /* With a typo, it is still a column of moves; but a word after one square is a name. */
    if (!run.squares || (*run.stop && run.squares < 2)) return FF_CELL_OTHER;
    *squares = run.squares;
    return FF_CELL_MOVES;
}

bool ff_is_side(const char *cell) {
    ff_colour colour = FF_BLACK;
    const char *rest = ff_scan_colour(cell, &colour);
    return (rest && !*rest) || ff_find_side_phrase(cell).stated;
}

bool ff_is_missing(const char *cell) {
    static const char *const marks[] = {"",     "-",   "?",    "na",   "n/a",
                                        "#n/a", "nan", "null", "none", "\\n"};
    for (size_t i = 0; !isdigit((unsigned char)cell[*cell == '-']) && i < FF_COUNT(marks); i++)
        if (strcasecmp(cell, marks[i]) == 0) return true;
    return false;
}

bool ff_is_number(const char *cell) {
    float number = 0;
    return ff_parse_score(ff_cell_text(cell), &number);
}

/* Java and NumPy write those with h8 set as negative numbers, which strtoull wraps round. */
bool ff_parse_bitboard(const char *cell, uint64_t *squares) {
    enum { HEX_DIGITS = 16 };
    cell = ff_cell_text(cell);
    const bool hexadecimal =
        strncasecmp(cell, "0x", 2) == 0 ||
        (strlen(cell) == HEX_DIGITS && (*cell == '0' || strpbrk(cell, "abcdefABCDEF")));
    char *end = NULL;
    errno = 0;
    *squares = strtoull(cell, &end, hexadecimal ? 16 : 10);
    return end != cell && !*end && !errno;
}

static float truth_or_number(const char *cell, bool *known) {
    float number = 0;
    *known = true;
    if (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "yes") == 0) return 1;
    if (strcasecmp(cell, "false") == 0 || strcasecmp(cell, "no") == 0) return 0;
    *known = ff_parse_score(cell, &number);
    return number;
}

/* "1", "1.0" and "TRUE" are one value. */
static bool same_value(const char *a, const char *b) {
    bool a_known = false, b_known = false;
    const float a_number = truth_or_number(a, &a_known), b_number = truth_or_number(b, &b_known);
    return a_known && b_known ? a_number == b_number : strcasecmp(a, b) == 0;
}

/* One value is given; the first other value is the other colour, and a third is an error. */
static ff_error *decode_side(ff_columns *columns, const char *cell, ff_colour *colour) {
    const char *given = columns->black_value ? columns->black_value : columns->white_value;
    *colour = columns->black_value ? FF_BLACK : FF_WHITE;
    if (same_value(cell, given)) return NULL;
    *colour = ff_other_colour(*colour);
    if (!*columns->other_value)
        snprintf(columns->other_value, sizeof columns->other_value, "%s", cell);
    if (same_value(cell, columns->other_value)) return NULL;
    return FF_FAIL(
        "the side to move is '%.20s', but the two sides are '%.20s' and '%s'; check --black-is",
        cell, given, columns->other_value);
}

static ff_error *read_side(ff_columns *columns, const char *cell, ff_side *side) {
    if (!*cell)
        return side->stated ? NULL : FF_FAIL("column %d has no side to move", columns->side + 1);
    ff_side read = {.stated = true};
    if (columns->black_value || columns->white_value) {
        FF_TRY(decode_side(columns, cell, &read.colour));
    } else {
        const char *rest = ff_scan_colour(cell, &read.colour);
        if (!rest || *rest) read = ff_find_side_phrase(cell);
        if (!read.stated) return FF_FAIL("'%.20s' is not a side to move; write X or O", cell);
    }
    if (side->stated && side->colour != read.colour)
        return FF_FAIL("the board and column %d name different sides to move", columns->side + 1);
    *side = read;
    return NULL;
}

static ff_error *read_bitboards(const ff_columns *columns, const ff_row *row,
                                ff_written_board *board) {
    *board = (ff_written_board){.lettered = columns->kind == FF_CELL_BLACK_BITS};
    if (!ff_parse_bitboard(ff_row_cell(row, columns->record), &board->discs[FF_BLACK]) ||
        !ff_parse_bitboard(ff_row_cell(row, columns->second), &board->discs[FF_WHITE]))
        return FF_FAIL(
            "a bitboard must be a whole number of 64 bits; a spreadsheet may have rounded it");
    if (board->discs[FF_BLACK] & board->discs[FF_WHITE])
        return FF_FAIL(
            "both sides have a disc on one square; a spreadsheet may have rounded the bitboards");
    return NULL;
}

/* Gives the text after the board within its cell. */
static ff_error *read_start(ff_source *source, ff_columns *columns, const ff_row *row,
                            const char *board_text, ff_record *record, const char **rest) {
    ff_written_board board;
    *rest = NULL;
    FF_TRY(board_text ? ff_scan_board(board_text, &board, rest)
                      : read_bitboards(columns, row, &board));
    if (columns->side != FF_ABSENT)
        FF_TRY(read_side(columns, ff_cell_text(ff_row_cell(row, columns->side)), &board.side));
    if (columns->kind != FF_CELL_MOVER_BITS) return ff_start_at_board(source, &board, record);
    const ff_board start = {.mover = board.discs[FF_BLACK], .opponent = board.discs[FF_WHITE]};
    record->game = ff_game_from(start, board.side.stated ? board.side.colour : FF_BLACK);
    return NULL;
}

static ff_error *read_label_and_move(const ff_source *source, const ff_columns *columns,
                                     const ff_row *row, ff_record *record) {
    const char *move = ff_row_cell(row, columns->move);
    if (!ff_is_missing(move) && (!ff_move_scan(move, &record->known.move) ||
                                 !ff_board_is_legal(record->game.board, record->known.move)))
        return FF_FAIL("the move '%.20s' is illegal", move);
    const char *label = ff_cell_text(ff_row_cell(row, columns->label));
    const char *exact = ff_row_cell(row, columns->exact);
    if (ff_is_missing(label)) return NULL;
    return ff_set_score(source, label, *exact && strchr("1TtYy", *exact), record);
}

static ff_error *read_moves(ff_source *source, char *cell, ff_record *record) {
    if (is_ggf(cell)) {
        ff_ggf_game read;
        FF_TRY(ff_ggf_parse(cell, &read));
        record->game = read.game;
        return NULL;
    }
    ff_move_run run;
    return ff_read_transcript(source, cell, &record->game, &run);
}

ff_error *ff_columns_read(ff_source *source, ff_columns *columns, ff_row *row, ff_record *record) {
    char *cell = (char *)ff_cell_text(ff_row_cell(row, columns->record));
    if (!*cell) return FF_FAIL("column %d has no moves or board", columns->record + 1);
    const bool bitboards =
        columns->kind == FF_CELL_MOVER_BITS || columns->kind == FF_CELL_BLACK_BITS;
    const char *board = bitboards || is_ggf(cell) ? NULL : ff_find_board(cell);
    if (columns->kind == FF_CELL_BOARD && !board && !ff_find_moves(cell))
        return FF_FAIL("'%.20s' is not a board of 64 squares", cell);
    if (!bitboards && !board) return read_moves(source, cell, record);
    const char *rest = NULL;
    FF_TRY(read_start(source, columns, row, board, record, &rest));
    if (rest && *rest) FF_TRY(ff_read_after_board(source, (char *)rest, record));
    if (!bitboards && columns->second != FF_ABSENT) {
        ff_move_run run;
        ff_scan_moves(ff_row_cell(row, columns->second), &run);
        FF_TRY(ff_play_run(source, &run, &record->game));
    }
    return record->game.count ? NULL : read_label_and_move(source, columns, row, record);
}
