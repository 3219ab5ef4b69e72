/* Deciding what each column is, from the flags, its name and its first cell. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/columns.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Names as is_named compares them, each list in order of preference. */
static const char *const record_names[] = {
    "board",  "moves",      "gamemoves", "transcript", "position", "obf",
    "fen",    "boardstate", "state",     "movelist",   "sequence", "kifu",
    "record", "game",       "line",      "opening",    NULL};
static const char *const start_names[] = {
    "start",        "startboard",      "startposition", "startpos",
    "initialboard", "initialposition", "setup",         NULL};
static const char *const mover_names[] = {"mover", "player", "own", "me", "self", "us", "p", NULL};
static const char *const opponent_names[] = {"opponent", "opp", "enemy", "them",
                                             "other",    "o",   NULL};
static const char *const black_names[] = {"black", "blackbits", "blackboard", "blackbitboard",
                                          NULL};
static const char *const white_names[] = {"white", "whitebits", "whiteboard", "whitebitboard",
                                          NULL};
static const char *const side_names[] = {
    "tomove",        "sidetomove",   "stm",         "playertomove", "colortomove",
    "colourtomove",  "toplay",       "side",        "turn",         "nextplayer",
    "currentplayer", "activeplayer", "activecolor", "mover",        "player",
    "color",         "colour",       "next",        "手番",         NULL};
static const char *const black_moves_names[] = {"blacktomove", "isblack", "blackturn",
                                                "isblackturn", NULL};
static const char *const white_moves_names[] = {"whitetomove", "iswhite", "whiteturn",
                                                "iswhiteturn", NULL};
static const char *const winner_names[] = {"winner", "result",     "outcome",   "won", "win",
                                           "loser",  "lastplayer", "lastmover", NULL};
/* Any of these three is the label, whatever else there is. */
static const char *const label_names[] = {"label", "score", "value", NULL};
/* One of these is the label only if it has no rival. */
static const char *const label_words[] = {"label",  "score",  "value",   "eval", "margin", "diff",
                                          "target", "result", "outcome", "評価", NULL};
static const char *const count_names[] = {
    "id",    "index", "game",   "count",  "n",         "empties", "discs", "ply",
    "depth", "nodes", "visits", "weight", "frequency", "year",    "time",  NULL};
static const char *const exact_names[] = {"exact", NULL};
static const char *const move_names[] = {"move", NULL};

enum { NAME_BYTES = 64 };

/* "Side to move (X/O)" becomes "sidetomove". */
static void simplify(const char *name, char simple[NAME_BYTES]) {
    size_t length = 0;
    for (; *name && length + 1 < NAME_BYTES && !(length && strchr("([", *name)); name++) {
        const unsigned char c = (unsigned char)*name;
        if (isalnum(c) || !isascii(c)) simple[length++] = (char)tolower(c);
    }
    simple[length] = '\0';
}

/* The name's place in the list, or FF_ABSENT. */
static int rank_of(const char *name, const char *const *names) {
    char simple[NAME_BYTES];
    simplify(name, simple);
    for (int i = 0; names[i]; i++)
        if (strcmp(simple, names[i]) == 0) return i;
    return FF_ABSENT;
}

static bool is_named(const char *name, const char *const *names) {
    return rank_of(name, names) != FF_ABSENT;
}

static bool has_word(const char *name, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(name, *words)) return true;
    return false;
}

bool ff_names_record(const char *name) {
    return is_named(name, record_names);
}

bool ff_names_side(const char *name) {
    return is_named(name, side_names) || is_named(name, black_moves_names) ||
           is_named(name, white_moves_names);
}

bool ff_names_anything(const char *name) {
    return ff_names_record(name) || ff_names_side(name) || has_word(name, label_words);
}

/* A header with the first row below it. */
typedef struct {
    const ff_row *header, *first;
} table_top;

typedef bool cell_test(const char *cell);

static bool is_anything(const char *cell) {
    (void)cell;
    return true;
}

static bool is_record(const char *cell) {
    int squares = 0;
    return ff_cell_kind_of(cell, &squares) != FF_CELL_OTHER;
}

static bool is_board(const char *cell) {
    return ff_find_board(cell) != NULL;
}

static bool is_moves(const char *cell) {
    return !*cell || (is_record(cell) && !is_board(cell));
}

static bool is_bitboard(const char *cell) {
    uint64_t squares = 0;
    return ff_parse_bitboard(cell, &squares);
}

/* Not a count of plies, which may be called "turn" too. */
static bool may_be_side(const char *cell) {
    float number = 0;
    return !ff_parse_score(cell, &number) || (number >= -1 && number <= 2);
}

static bool may_be_label(const char *cell) {
    return ff_is_number(cell) || ff_is_missing(cell);
}

static bool may_be_move(const char *cell) {
    return !ff_is_number(cell);
}

/* The column with the best of these names whose first cell passes the test, or FF_ABSENT. */
static int column_named(table_top top, const char *const *names, cell_test *test) {
    int best = FF_ABSENT, best_rank = 0;
    for (int i = 0; i < top.header->count; i++) {
        const int rank = rank_of(top.header->cells[i], names);
        if (rank == FF_ABSENT || (best != FF_ABSENT && rank >= best_rank)) continue;
        if (!test(ff_row_cell(top.first, i))) continue;
        best = i;
        best_rank = rank;
    }
    return best;
}

/* The first board, or else the most moves. One move alone is more likely a best move. */
static int column_by_content(const ff_row *first) {
    int best = FF_ABSENT, most = 1;
    for (int i = 0; i < first->count; i++) {
        int squares = 0;
        if (ff_cell_kind_of(first->cells[i], &squares) == FF_CELL_BOARD) return i;
        if (squares <= most) continue;
        best = i;
        most = squares;
    }
    return best;
}

static bool find_pair(table_top top, const char *const *names, const char *const *second_names,
                      cell_test *test, cell_test *second_test, ff_columns *columns) {
    const int record = column_named(top, names, test);
    const int second = column_named(top, second_names, second_test);
    if (record == FF_ABSENT || second == FF_ABSENT) return false;
    columns->record = record;
    columns->second = second;
    return true;
}

/* Two counts of discs are numbers too, but no bitboards: these cover the centre. */
static bool find_bitboards(table_top top, const char *const *names, const char *const *second_names,
                           ff_columns *columns) {
    uint64_t own = 0, other = 0;
    return find_pair(top, names, second_names, is_bitboard, is_bitboard, columns) &&
           ff_parse_bitboard(top.first->cells[columns->record], &own) &&
           ff_parse_bitboard(top.first->cells[columns->second], &other) &&
           ((own | other) & FF_CENTRE) == FF_CENTRE;
}

static void take_record(const ff_row *first, int column, ff_columns *columns) {
    columns->record = column;
    columns->second = FF_ABSENT;
    columns->kind = is_board(ff_row_cell(first, column)) ? FF_CELL_BOARD : FF_CELL_MOVES;
}

bool ff_columns_find_record(const ff_row *header, const ff_row *first, ff_columns *columns) {
    enum {
        SURE_NAMES = 4
    }; /* the first in record_names; "opening" may stand beside a whole game */
    const table_top top = {.header = header, .first = first};
    columns->kind = FF_CELL_BOARD;
    if (find_pair(top, start_names, record_names, is_board, is_moves, columns)) return true;
    int column = column_named(top, record_names, is_record);
    const bool sure =
        column != FF_ABSENT && rank_of(header->cells[column], record_names) < SURE_NAMES;
    if (!sure && column_by_content(first) != FF_ABSENT) column = column_by_content(first);
    if (column == FF_ABSENT) {
        columns->kind = FF_CELL_MOVER_BITS;
        if (find_bitboards(top, mover_names, opponent_names, columns)) return true;
        columns->kind = FF_CELL_BLACK_BITS;
        if (find_bitboards(top, black_names, white_names, columns)) return true;
        /* The first row may be bad, and must then be named as bad. */
        column = column_named(top, record_names, may_be_move);
        if (column == FF_ABSENT || rank_of(header->cells[column], record_names) >= SURE_NAMES)
            return false;
    }
    take_record(first, column, columns);
    if (!is_record(ff_row_cell(first, column)) &&
        rank_of(ff_row_cell(header, column), record_names) == 0)
        columns->kind = FF_CELL_BOARD;
    return true;
}

typedef struct {
    char text[NAME_BYTES + 16];
} column_title;

/* "'score'", or "column 3" where there is no name. */
static column_title title_of(table_top top, int column) {
    column_title title;
    const char *name = ff_row_cell(top.header, column);
    if (*name)
        snprintf(title.text, sizeof title.text, "'%.*s'", NAME_BYTES, name);
    else
        snprintf(title.text, sizeof title.text, "column %d", column + 1);
    return title;
}

/* The column that a flag's value stands for. */
static ff_error *column_of_flag(table_top top, const char *flag, const char *value, int *column) {
    *column = FF_ABSENT;
    if (strcmp(value, FF_NO_COLUMN) == 0) return NULL;
    for (*column = 0; *column < top.header->count; ++*column)
        if (strcasecmp(top.header->cells[*column], value) == 0) return NULL;
    char *end = NULL;
    const long number = strtol(value, &end, 10);
    if (*end || number < 1 || number > top.first->count)
        return FF_FAIL(
            "there is no column '%.60s'; give %s a name from the header, or a number from 1 to %d",
            value, flag, top.first->count);
    *column = (int)number - 1;
    return NULL;
}

static bool is_used(const ff_columns *columns, int column) {
    return column == columns->record || column == columns->second || column == columns->side ||
           column == columns->label || column == columns->exact || column == columns->move;
}

typedef bool column_test(table_top top, const ff_columns *columns, int column);

/* The one unused column that passes the test, or FF_ABSENT. Two are an error. */
static ff_error *only_column(table_top top, const ff_columns *columns, column_test *test,
                             const char *role, const char *flag, int *only) {
    int found = FF_ABSENT;
    for (int i = 0; i < top.first->count; i++) {
        if (is_used(columns, i) || !test(top, columns, i)) continue;
        if (found != FF_ABSENT)
            return FF_FAIL("both %s and %s may be %s; choose with %s NAME, NUMBER or none",
                           title_of(top, found).text, title_of(top, i).text, role, flag);
        found = i;
    }
    *only = found;
    return NULL;
}

static bool holds_a_side(table_top top, const ff_columns *columns, int column) {
    (void)columns;
    return ff_is_side(top.first->cells[column]) &&
           !has_word(ff_row_cell(top.header, column), winner_names);
}

static bool board_has_side(table_top top, const ff_columns *columns) {
    if (columns->kind != FF_CELL_BOARD) return false;
    ff_written_board board;
    const char *rest = NULL;
    ff_error *error =
        ff_scan_board(ff_cell_text(ff_row_cell(top.first, columns->record)), &board, &rest);
    ff_error_free(error);
    return !error && board.side.stated;
}

static ff_error *find_side(table_top top, ff_columns *columns) {
    columns->side = column_named(top, side_names, ff_is_side);
    if (columns->side != FF_ABSENT || board_has_side(top, columns)) return NULL;
    FF_TRY(only_column(top, columns, holds_a_side, "the side to move", "--side-column",
                       &columns->side));
    if (columns->side == FF_ABSENT)
        columns->side = column_named(top, black_moves_names, is_anything);
    if (columns->side == FF_ABSENT)
        columns->side = column_named(top, white_moves_names, is_anything);
    if (columns->side == FF_ABSENT) columns->side = column_named(top, side_names, may_be_side);
    if (columns->side == columns->record) columns->side = FF_ABSENT; /* a bitboard called "mover" */
    return NULL;
}

static ff_error *choose_side(const ff_reading *reading, table_top top, ff_columns *columns) {
    if (reading->side_column)
        FF_TRY(column_of_flag(top, "--side-column", reading->side_column, &columns->side));
    else
        FF_TRY(find_side(top, columns));
    const char *name = ff_row_cell(top.header, columns->side);
    const char *cell = ff_row_cell(top.first, columns->side);
    if (!*cell || ff_is_side(cell)) return NULL;
    if (reading->black_is)
        columns->black_value = reading->black_is;
    else if (is_named(name, black_moves_names))
        columns->black_value = "1";
    else if (is_named(name, white_moves_names))
        columns->white_value = "1";
    else
        return FF_FAIL(
            "%s seems to give the side to move, but as '%.20s': which value means Black? Say "
            "with --black-is VALUE, or ignore the column with --side-column none",
            title_of(top, columns->side).text, cell);
    return NULL;
}

static bool is_called_a_label(table_top top, const ff_columns *columns, int column) {
    (void)columns;
    return has_word(ff_row_cell(top.header, column), label_words) &&
           may_be_label(top.first->cells[column]);
}

/* Numbers before the board are ids. */
static bool is_number_after_board(table_top top, const ff_columns *columns, int column) {
    return column > columns->record && ff_is_number(top.first->cells[column]) &&
           !is_named(ff_row_cell(top.header, column), count_names);
}

static ff_error *choose_label(const ff_reading *reading, table_top top, ff_columns *columns) {
    static const char *const flag = "--label-column";
    if (reading->label_column)
        return column_of_flag(top, flag, reading->label_column, &columns->label);
    columns->label = column_named(top, label_names, is_anything);
    if (columns->label == FF_ABSENT)
        FF_TRY(only_column(top, columns, is_called_a_label, "the label", flag, &columns->label));
    const bool header_understood = ff_names_record(ff_row_cell(top.header, columns->record));
    if (columns->label == FF_ABSENT && !header_understood)
        FF_TRY(
            only_column(top, columns, is_number_after_board, "the label", flag, &columns->label));
    const char *name = ff_row_cell(top.header, columns->label);
    const bool by_colour = strcasestr(name, "black") || strcasestr(name, "white");
    if (!by_colour || reading->score_for != FF_SCORE_FOR_MOVER) return NULL;
    return FF_FAIL(
        "%s seems not to be the margin of the side to move; if it is a colour's margin, add "
        "--score-for black or white, and otherwise choose with %s",
        title_of(top, columns->label).text, flag);
}

__attribute__((format(printf, 2, 3))) static void describe(ff_source *source, const char *format,
                                                           ...) {
    const size_t used = strlen(source->columns);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->columns + used, sizeof source->columns - used, format, arguments);
    va_end(arguments);
}

static void describe_column(ff_source *source, table_top top, const char *role, int column) {
    if (column != FF_ABSENT) describe(source, "%s %s", role, title_of(top, column).text);
}

static void say_columns(ff_source *source, table_top top, const ff_columns *columns) {
    if (ff_source_has_said(source, FF_SAID_COLUMNS)) return;
    const bool games = columns->kind == FF_CELL_MOVES;
    *source->columns = '\0';
    describe_column(source, top, games ? "moves from" : "board from", columns->record);
    describe_column(source, top, " and", columns->second);
    describe_column(source, top, ", side to move from", columns->side);
    describe_column(source, top, ", label from", columns->label);
    describe_column(source, top, ", exactness from", columns->exact);
    describe_column(source, top, ", move from", columns->move);
    const bool wants_label =
        !games && columns->second == FF_ABSENT && ff_reads_labels(source->reading);
    if (wants_label && columns->label == FF_ABSENT)
        describe(source, ", no label (see --label-column)");
    int ignored = 0;
    for (int i = 0; i < top.first->count; i++) {
        if (is_used(columns, i) || (!*top.first->cells[i] && !*ff_row_cell(top.header, i)))
            continue;
        describe_column(source, top, ignored++ ? "," : "; ignored:", i);
    }
    if (ignored || !games) ff_source_say(source, FF_SAID_COLUMNS, "%s", source->columns);
}

static ff_error *choose_record(const ff_reading *reading, table_top top, ff_columns *columns) {
    if (reading->record_column) {
        int column = FF_ABSENT;
        FF_TRY(column_of_flag(top, "--record-column", reading->record_column, &column));
        take_record(top.first, column, columns);
        return NULL;
    }
    if (!ff_columns_find_record(top.header, top.first, columns))
        return FF_FAIL("no column holds moves or a board");
    if (columns->kind != FF_CELL_BOARD || ff_names_record(ff_row_cell(top.header, columns->record)))
        return NULL;
    for (int i = 0; i < top.first->count && columns->second == FF_ABSENT; i++)
        if (i != columns->record && is_board(top.first->cells[i]))
            return FF_FAIL("both %s and %s are boards; choose with --record-column",
                           title_of(top, columns->record).text, title_of(top, i).text);
    return NULL;
}

/* Before X is taken to move on every board: a side to move as a number may have any name. */
static ff_error *check_no_side_is_missed(const ff_reading *reading, table_top top,
                                         const ff_columns *columns) {
    const bool settled = reading->side_column || reading->to_move != FF_TO_MOVE_UNSET;
    if (settled || columns->side != FF_ABSENT || columns->kind != FF_CELL_BOARD ||
        board_has_side(top, columns))
        return NULL;
    for (int i = columns->record + 1; i < top.first->count; i++) {
        const char *name = ff_row_cell(top.header, i), *cell = top.first->cells[i];
        const bool known = is_named(name, count_names) || has_word(name, label_words) ||
                           has_word(name, winner_names);
        const bool small_whole = ff_is_number(cell) && may_be_side(cell) && !strpbrk(cell, ".,");
        if (known || !small_whole || is_used(columns, i)) continue;
        return FF_FAIL("no side to move is given, unless by %s; add --side-column %d with "
                       "--black-is VALUE, or --side-column none if X is to move",
                       title_of(top, i).text, i + 1);
    }
    return NULL;
}

static ff_error *choose(const ff_reading *reading, table_top top, ff_columns *columns) {
    *columns =
        (ff_columns){.side = FF_ABSENT, .label = FF_ABSENT, .exact = FF_ABSENT, .move = FF_ABSENT};
    FF_TRY(choose_record(reading, top, columns));
    if (columns->kind == FF_CELL_MOVES) return NULL; /* a game is labelled by its own result */
    FF_TRY(choose_side(reading, top, columns));
    if (columns->kind == FF_CELL_BOARD && columns->second != FF_ABSENT) return NULL;
    columns->exact = column_named(top, exact_names, is_anything);
    columns->move = column_named(top, move_names, may_be_move);
    FF_TRY(choose_label(reading, top, columns));
    return check_no_side_is_missed(reading, top, columns);
}

ff_error *ff_columns_choose(ff_source *source, const ff_row *header, const ff_row *first,
                            ff_columns *columns) {
    const table_top top = {.header = header, .first = first};
    FF_TRY(ff_source_fail(source, choose(source->reading, top, columns)));
    say_columns(source, top, columns);
    return NULL;
}
