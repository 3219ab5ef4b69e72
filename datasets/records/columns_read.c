/* What cells hold, and making a record of a row. */
#include "base/memory.h"
#include "core/ggf.h"
#include "core/notation.h"
#include "datasets/records/columns.h"
#include "datasets/records/fields.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#define WORD_GAPS " \t,;|\""
enum { EXACT_DIGITS = 15 }; /* a spreadsheet rounds longer numbers, which then overlap */

const char *ff_cell_text(const char *cell) {
    while (*cell == '\'' || *cell == '=' || *cell == '"') cell++;
    return cell;
}

static bool is_ggf(const char *cell) {
    return cell[0] == '(' && cell[1] == ';';
}

/* The board that the cell begins with, perhaps after GGS's "[8 "; or NULL. */
static const char *board_of(const char *cell) {
    const char *board = is_ggf(cell) ? NULL : ff_find_board(cell);
    return board && board <= cell + strspn(cell, "[8 ") ? board : NULL;
}

ff_cell_kind ff_cell_kind_of(const char *cell) {
    if (board_of(cell)) return FF_CELL_BOARD;
    ff_move_list list;
    ff_scan_moves(cell, &list);
    return is_ggf(cell) || (list.count > 1 && list.moves[0] != FF_PASS && !*list.stop)
               ? FF_CELL_MOVES
               : FF_CELL_OTHER;
}

static ff_side side_of(const char *cell) {
    ff_side side = {.stated = true};
    const char *rest = ff_scan_colour(cell, &side.colour);
    return rest && !*rest ? side : ff_find_side_phrase(cell);
}

bool ff_is_side(const char *cell) {
    return side_of(cell).stated;
}

bool ff_is_missing(const char *cell) {
    static const char *const marks[] = {"",     "-",   "?",    "na",   "n/a",
                                        "#n/a", "nan", "null", "none", "\\n"};
    for (size_t i = 0; !isdigit((unsigned char)cell[*cell == '-']) && i < FF_COUNT(marks); i++)
        if (strcasecmp(cell, marks[i]) == 0) return true;
    return false;
}

bool ff_is_number(const char *cell) {
    return ff_parse_number(cell, &(float){0});
}

/* Java and NumPy write those with h8 set as negative numbers, which strtoull wraps round. */
static bool scan_bitboard(const char *word, uint64_t *squares) {
    enum { HEX_DIGITS = 16 };
    const size_t length = strcspn(word, WORD_GAPS);
    const bool hexadecimal =
        strncasecmp(word, "0x", 2) == 0 ||
        (length == HEX_DIGITS && (*word == '0' || strcspn(word, "abcdefABCDEF") < length));
    char *end = NULL;
    errno = 0;
    *squares = strtoull(word, &end, hexadecimal ? 16 : 10);
    return length && end == word + length && !errno;
}

bool ff_are_bitboards(const char *own, const char *other) {
    uint64_t own_discs = 0, other_discs = 0;
    return scan_bitboard(own, &own_discs) && scan_bitboard(other, &other_discs) &&
           ((own_discs | other_discs) & FF_CENTRE) == FF_CENTRE &&
           (!(own_discs & other_discs) || strcspn(own, WORD_GAPS) > EXACT_DIGITS);
}

bool ff_holds_bitboards(const char *line) {
    for (const char *word = line, *next = line; *word; word = next) {
        next += strcspn(next, WORD_GAPS);
        next += strspn(next, WORD_GAPS);
        const bool is_long = strcspn(word, WORD_GAPS) >= FF_BOARD_SIDE; /* -1 is no full board */
        if (is_long && ff_are_bitboards(word, next)) return true;
    }
    return false;
}

static bool parse_truth_or_number(const char *cell, float *number) {
    const bool yes = strcasecmp(cell, "true") == 0 || strcasecmp(cell, "yes") == 0;
    const bool no = strcasecmp(cell, "false") == 0 || strcasecmp(cell, "no") == 0;
    *number = yes;
    return yes || no || ff_parse_number(cell, number);
}

/* "1", "1.0" and "TRUE" are one value. */
static bool same_value(const char *a, const char *b) {
    float a_number = 0, b_number = 0;
    const bool numbers = parse_truth_or_number(a, &a_number) && parse_truth_or_number(b, &b_number);
    return numbers ? a_number == b_number : strcasecmp(a, b) == 0;
}

/* One value is given; the first other value is the other colour, and a third is an error. */
static ff_error *decode_side(ff_columns *columns, const char *cell, ff_side *side) {
    *side = (ff_side){.stated = true, .colour = columns->given_colour};
    if (same_value(cell, columns->given_value)) return NULL;
    side->colour = ff_other_colour(side->colour);
    if (!*columns->other_value)
        snprintf(columns->other_value, sizeof columns->other_value, "%s", cell);
    if (same_value(cell, columns->other_value)) return NULL;
    return FF_FAIL(
        "the side to move is '%.20s', but the two sides are '%.20s' and '%s'; check --black-is",
        cell, columns->given_value, columns->other_value);
}

static ff_error *read_side(ff_columns *columns, const char *cell, ff_side *side) {
    if (ff_is_missing(cell)) return side->stated ? NULL : FF_FAIL("the side to move is missing");
    ff_side read = side_of(cell);
    if (columns->given_value) FF_TRY(decode_side(columns, cell, &read));
    if (!read.stated) return FF_FAIL("'%.20s' is not a side to move; write X or O", cell);
    if (side->stated && side->colour != read.colour)
        return FF_FAIL("the board and its column name different sides to move");
    *side = read;
    return NULL;
}

static ff_error *read_bitboards(const char *own, const char *other, ff_fields *fields) {
    ff_fields_clear(fields);
    uint64_t *discs = fields->board.discs;
    fields->board.lettered = true;
    if (!scan_bitboard(own, &discs[FF_BLACK]) || !scan_bitboard(other, &discs[FF_WHITE]))
        return FF_FAIL(
            "a bitboard must be a whole number of 64 bits; a spreadsheet may have rounded it");
    if (discs[FF_BLACK] & discs[FF_WHITE])
        return FF_FAIL(
            "both sides have a disc on one square; a spreadsheet may have rounded the bitboards");
    return NULL;
}

/* The mover's discs were read as Black's. */
static void give_discs_to_mover(ff_written_board *board) {
    board->side.stated = true;
    if (board->side.colour == FF_BLACK) return;
    const uint64_t own = board->discs[FF_BLACK];
    board->discs[FF_BLACK] = board->discs[FF_WHITE];
    board->discs[FF_WHITE] = own;
}

static ff_error *read_game(ff_lines *lines, const char *cell, ff_record *record) {
    if (!is_ggf(cell)) return ff_read_transcript(lines, cell, &record->game, &(ff_move_list){0});
    ff_ggf_game read;
    FF_TRY(ff_ggf_parse(cell, &read));
    record->game = read.game;
    return NULL;
}

ff_error *ff_cell_read(ff_lines *lines, const char *cell, ff_record *record) {
    const char *board = board_of(cell);
    if (!board) return read_game(lines, cell, record);
    ff_fields fields;
    FF_TRY(ff_fields_read(lines, board, &fields));
    return ff_fields_make_record(lines, &fields, record);
}

static ff_error *read_board(ff_lines *lines, ff_cell_kind kind, const char *cell,
                            const char *second, ff_fields *fields) {
    if (kind != FF_CELL_BOARD) return read_bitboards(cell, second, fields);
    const char *board = board_of(cell);
    if (!board) return FF_FAIL("'%.20s' is not a board of 64 squares", cell);
    FF_TRY(ff_fields_read(lines, board, fields));
    if (ff_is_missing(second)) return NULL;
    ff_scan_moves(second, &fields->moves);
    return fields->moves.count ? NULL : FF_FAIL("'%.20s' is not a list of moves", second);
}

ff_error *ff_columns_read(ff_lines *lines, ff_columns *columns, const ff_row *row,
                          ff_record *record) {
    const char *cells[FF_COLUMN_ROLES];
    for (int role = 0; role < FF_COLUMN_ROLES; role++)
        cells[role] = ff_cell_text(ff_row_cell(row, columns->of[role]));
    const char *cell = cells[FF_RECORD_COLUMN], *move = cells[FF_MOVE_COLUMN];
    if (row->overflowed) return FF_FAIL("the row has more than 256 cells or 16 KB");
    if (!*cell)
        return FF_FAIL("column %d has no moves or board", columns->of[FF_RECORD_COLUMN] + 1);
    if (columns->kind == FF_CELL_MOVES) return ff_cell_read(lines, cell, record);
    ff_fields fields;
    FF_TRY(read_board(lines, columns->kind, cell, cells[FF_SECOND_COLUMN], &fields));
    if (columns->of[FF_SIDE_COLUMN] != FF_ABSENT)
        FF_TRY(read_side(columns, cells[FF_SIDE_COLUMN], &fields.board.side));
    if (columns->kind == FF_CELL_MOVER_BITS) give_discs_to_mover(&fields.board);
    if (!ff_is_missing(cells[FF_LABEL_COLUMN])) {
        FF_TRY(ff_fields_add_score(&fields, cells[FF_LABEL_COLUMN]));
        fields.exact = same_value(cells[FF_EXACT_COLUMN], "1");
    }
    FF_TRY(ff_fields_make_record(lines, &fields, record));
    if (ff_is_missing(move) || record->game.count) return NULL;
    if (ff_move_scan(move, &record->known.move) &&
        ff_board_is_legal(record->game.board, record->known.move))
        return NULL;
    return FF_FAIL("the move '%.20s' is illegal", move);
}
