/* Deciding what each column is, from the flags, its name and its first cell. */
#include "datasets/records/columns.h"
#include "datasets/records/fields.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Names as `simplify` makes them, each between spaces, in order of preference. */
#define BOARD_NAMES " board obf fen position "
#define GAME_NAMES " moves gamemoves transcript movelist kifu "
#define RECORD_NAMES                                                                               \
    " board moves gamemoves transcript position obf fen boardstate state movelist sequence kifu "  \
    "history record game line "
#define START_NAMES " start startboard startposition startpos initialboard initialposition setup "
#define MOVER_NAMES " mover player own me self us p "
#define OPPONENT_NAMES " opponent opp enemy them other o "
#define BLACK_NAMES " black blackbits blackboard blackbitboard "
#define WHITE_NAMES " white whitebits whiteboard whitebitboard "
#define SIDE_NAMES                                                                                 \
    " tomove sidetomove stm playertomove colortomove colourtomove toplay side turn nextplayer "    \
    "currentplayer activeplayer activecolor mover player color colour next 手番 "
#define BLACK_MOVES_NAMES " blacktomove isblack blackturn isblackturn "
#define WHITE_MOVES_NAMES " whitetomove iswhite whiteturn iswhiteturn "
#define LABEL_NAMES " label score value "
#define COUNT_NAMES                                                                                \
    " id index game count n empties discs ply depth nodes visits weight frequency year time name "

/* Words that may be any part of a name. */
#define LABEL_WORDS " label score value eval margin diff target result outcome 評価 "
#define WINNER_WORDS " win won result outcome loser last "
#define ANSWER_WORDS " answer solution best pv legal hint choice option repl "

enum { NAME_BYTES = 64, LONGEST_WORD = 16 /* bytes; a longer text may be a damaged board */ };

/* "Side to move (X/O)" becomes " sidetomove ". */
static const char *simplify(const char *name, char simple[NAME_BYTES]) {
    size_t length = 0;
    simple[length++] = ' ';
    for (; *name && length + 2 < NAME_BYTES && !(length > 1 && strchr("([", *name)); name++) {
        const unsigned char c = (unsigned char)*name;
        if (isalnum(c) || !isascii(c)) simple[length++] = (char)tolower(c);
    }
    memcpy(simple + length, " ", sizeof " ");
    return simple;
}

/* Where the name stands among the names, or NULL. */
static const char *find_name(const char *name, const char *names) {
    return strstr(names, simplify(name, (char[NAME_BYTES]){0}));
}

static bool has_word(const char *name, const char *words) {
    char simple[NAME_BYTES];
    simplify(name, simple);
    for (size_t length = 0; *++words; words += length) {
        length = strcspn(words, " ");
        for (const char *at = simple; *at; at++)
            if (strncmp(at, words, length) == 0) return true;
    }
    return false;
}

bool ff_names_record(const char *name) {
    return find_name(name, RECORD_NAMES);
}

bool ff_names_column(const char *name) {
    return ff_names_record(name) || has_word(name, LABEL_WORDS) ||
           find_name(name, SIDE_NAMES COUNT_NAMES BLACK_MOVES_NAMES WHITE_MOVES_NAMES);
}

bool ff_names_bitboard(const char *name) {
    return find_name(name, MOVER_NAMES OPPONENT_NAMES BLACK_NAMES WHITE_NAMES);
}

bool ff_names_answer(const char *name) {
    return has_word(name, ANSWER_WORDS);
}

static const char *name_of(ff_table_top top, int column) {
    return ff_row_cell(top.header, column);
}

static const char *cell_of(ff_table_top top, int column) {
    return ff_cell_text(ff_row_cell(top.first, column));
}

typedef bool cell_test(const char *cell);

static bool is_board(const char *cell) {
    return ff_cell_kind_of(cell) == FF_CELL_BOARD;
}

static bool is_record(const char *cell) {
    return ff_cell_kind_of(cell) != FF_CELL_OTHER || ff_holds_moves(cell) ||
           (!ff_is_number(cell) && ff_count_numbers(cell) > 1 && strchr(cell, ' '));
}

static bool is_text(const char *cell) {
    return !ff_is_number(cell) && strcmp(cell, FF_NESTED_CELL) != 0;
}

static bool is_damaged_board(const char *cell) {
    return is_text(cell) && !ff_holds_moves(cell) &&
           (ff_is_missing(cell) || strlen(cell) > LONGEST_WORD);
}

/* Not a count of plies, which may be called "turn" too. */
static bool may_be_side(const char *cell) {
    float number = 0;
    return !ff_parse_number(cell, &number) || (number >= -1 && number <= 2);
}

/* The column with the best of these names whose first cell passes the test, or FF_ABSENT. The test
 * may be NULL. */
static int column_named(ff_table_top top, const char *names, cell_test *test) {
    int best = FF_ABSENT;
    const char *best_place = NULL;
    for (int i = 0; i < top.header->count; i++) {
        const char *place = find_name(name_of(top, i), names);
        if (!place || (best_place && place >= best_place)) continue;
        if (test && !test(cell_of(top, i))) continue;
        best = i;
        best_place = place;
    }
    return best;
}

/* The column that a flag names or numbers, or FF_ABSENT. */
static int column_of_flag(ff_table_top top, const char *value) {
    for (int i = 0; i < top.header->count; i++)
        if (strcasecmp(name_of(top, i), value) == 0) return i;
    char *end = NULL;
    const long number = strtol(value, &end, 10);
    return !*end && number >= 1 && number <= top.first->count ? (int)number - 1 : FF_ABSENT;
}

static bool take_record(ff_columns *columns, ff_cell_kind kind, int record, int second) {
    columns->kind = kind;
    columns->of[FF_RECORD_COLUMN] = record;
    columns->of[FF_SECOND_COLUMN] = second;
    return record != FF_ABSENT;
}

static bool take_cell(ff_table_top top, int column, ff_columns *columns) {
    const char *cell = cell_of(top, column);
    const bool board =
        is_board(cell) || (find_name(name_of(top, column), BOARD_NAMES) && !ff_holds_moves(cell));
    return take_record(columns, board ? FF_CELL_BOARD : FF_CELL_MOVES, column, FF_ABSENT);
}

static bool find_start_and_moves(ff_table_top top, ff_columns *columns) {
    const int start = column_named(top, START_NAMES, is_board);
    const int moves = column_named(top, GAME_NAMES, is_text);
    return moves != FF_ABSENT && take_record(columns, FF_CELL_BOARD, start, moves);
}

static bool find_bitboards(ff_table_top top, ff_cell_kind kind, ff_columns *columns) {
    const bool by_colour = kind == FF_CELL_BLACK_BITS;
    const int own = column_named(top, by_colour ? BLACK_NAMES : MOVER_NAMES, NULL);
    const int other = column_named(top, by_colour ? WHITE_NAMES : OPPONENT_NAMES, NULL);
    return ff_are_bitboards(cell_of(top, own), cell_of(top, other)) &&
           take_record(columns, kind, own, other);
}

/* Numbers that are too long for counts of discs, but have been rounded. */
static bool find_damaged_bitboards(ff_table_top top, ff_columns *columns) {
    const int own = column_named(top, MOVER_NAMES BLACK_NAMES, ff_is_number);
    const int other = column_named(top, OPPONENT_NAMES WHITE_NAMES, ff_is_number);
    return strchr(cell_of(top, own), '.') && strlen(cell_of(top, own)) > FF_BOARD_SIDE &&
           other != FF_ABSENT &&
           take_record(columns,
                       find_name(name_of(top, own), BLACK_NAMES) ? FF_CELL_BLACK_BITS
                                                                 : FF_CELL_MOVER_BITS,
                       own, other);
}

/* A board outranks moves, which may be its solution. */
static bool find_by_content(ff_table_top top, ff_columns *columns) {
    int found = FF_ABSENT;
    for (ff_cell_kind kind = FF_CELL_BOARD; kind >= FF_CELL_MOVES && found == FF_ABSENT; kind--) {
        for (int i = top.first->count - 1; i >= 0; i--) {
            if (ff_cell_kind_of(cell_of(top, i)) != kind) continue;
            if (kind == FF_CELL_MOVES && ff_names_answer(name_of(top, i))) continue;
            columns->rival = found;
            found = i;
        }
    }
    columns->named = found == FF_ABSENT;
    return take_cell(top, found, columns);
}

bool ff_columns_find_record(const ff_reading *reading, ff_table_top top, ff_columns *columns) {
    *columns = (ff_columns){.named = true, .rival = FF_ABSENT};
    for (int role = 0; role < FF_COLUMN_ROLES; role++) columns->of[role] = FF_ABSENT;
    if (reading->record_column)
        return take_cell(top, column_of_flag(top, reading->record_column), columns);
    /* A damaged record must be named as bad, and not give way to some other cell. */
    return find_start_and_moves(top, columns) ||
           take_cell(top, column_named(top, BOARD_NAMES, is_board), columns) ||
           find_bitboards(top, FF_CELL_MOVER_BITS, columns) ||
           find_bitboards(top, FF_CELL_BLACK_BITS, columns) ||
           take_cell(top, column_named(top, BOARD_NAMES, is_damaged_board), columns) ||
           take_cell(top, column_named(top, RECORD_NAMES, is_record), columns) ||
           find_by_content(top, columns) ||
           take_cell(top, column_named(top, " opening ", is_record), columns) ||
           take_cell(top, column_named(top, " board" GAME_NAMES, is_text), columns) ||
           find_damaged_bitboards(top, columns);
}

typedef struct {
    char text[NAME_BYTES + 16];
} column_title;

/* "'score'", or "column 3" where there is no name. */
static column_title title_of(ff_table_top top, int column) {
    column_title title;
    if (*name_of(top, column))
        snprintf(title.text, sizeof title.text, "'%.*s'", NAME_BYTES, name_of(top, column));
    else
        snprintf(title.text, sizeof title.text, "column %d", column + 1);
    return title;
}

static ff_error *take_flag(ff_table_top top, const char *flag, const char *value, int *column) {
    if (strcmp(value, FF_NO_COLUMN) == 0) return NULL;
    *column = column_of_flag(top, value);
    if (*column != FF_ABSENT) return NULL;
    return FF_FAIL("there is no column '%.60s'; give %s a name from the header, or a number from 1 "
                   "to %d",
                   value, flag, top.first->count);
}

static bool is_used(const ff_columns *columns, int column) {
    for (int role = 0; role < FF_COLUMN_ROLES; role++)
        if (columns->of[role] == column) return true;
    return false;
}

typedef bool column_test(const char *name, const char *cell);

/* Gives the role to the one unused column that passes the test, if any. Two are an error. */
static ff_error *take_only(ff_table_top top, column_test *test, ff_column_role role,
                           ff_columns *columns) {
    int *only = &columns->of[role];
    const bool side = role == FF_SIDE_COLUMN;
    for (int i = 0; i < top.first->count; i++) {
        if (is_used(columns, i) || !test(name_of(top, i), cell_of(top, i))) continue;
        if (*only != FF_ABSENT)
            return FF_FAIL("both %s and %s may be the %s; choose with %s NAME, NUMBER or none",
                           title_of(top, *only).text, title_of(top, i).text,
                           side ? "side to move" : "label",
                           side ? "--side-column" : "--label-column");
        *only = i;
    }
    return NULL;
}

static bool holds_a_side(const char *name, const char *cell) {
    return ff_is_side(cell) && !has_word(name, WINNER_WORDS);
}

static bool board_has_side(ff_table_top top, const ff_columns *columns) {
    const char *cell = cell_of(top, columns->of[FF_RECORD_COLUMN]);
    const char *board = columns->kind == FF_CELL_BOARD ? ff_find_board(cell) : NULL;
    const ff_reading any_numbers = {.black_is = "1", .label_column = FF_NO_COLUMN};
    ff_lines quiet = {.reading = &any_numbers, .said = ~0U};
    ff_fields fields = {0};
    if (board) ff_error_free(ff_fields_read(&quiet, board, &fields));
    return fields.board.side.stated;
}

static ff_error *find_side(ff_table_top top, ff_columns *columns) {
    int *side = &columns->of[FF_SIDE_COLUMN];
    *side = column_named(top, SIDE_NAMES, ff_is_side);
    if (*side != FF_ABSENT || board_has_side(top, columns)) return NULL;
    FF_TRY(take_only(top, holds_a_side, FF_SIDE_COLUMN, columns));
    if (*side == FF_ABSENT) *side = column_named(top, BLACK_MOVES_NAMES WHITE_MOVES_NAMES, NULL);
    if (*side == FF_ABSENT) *side = column_named(top, SIDE_NAMES, may_be_side);
    if (*side == columns->of[FF_RECORD_COLUMN]) *side = FF_ABSENT; /* a bitboard called "mover" */
    return NULL;
}

static ff_error *choose_side(const ff_reading *reading, ff_table_top top, ff_columns *columns) {
    int *side = &columns->of[FF_SIDE_COLUMN];
    FF_TRY(reading->side_column ? take_flag(top, "--side-column", reading->side_column, side)
                                : find_side(top, columns));
    const char *name = name_of(top, *side), *cell = cell_of(top, *side);
    if (ff_is_missing(cell) || ff_is_side(cell)) return NULL;
    const bool yes_or_no = find_name(name, BLACK_MOVES_NAMES WHITE_MOVES_NAMES);
    columns->given_value = yes_or_no ? "1" : reading->black_is;
    columns->given_colour = find_name(name, WHITE_MOVES_NAMES) ? FF_WHITE : FF_BLACK;
    if (columns->given_value) return NULL;
    return FF_FAIL(
        "%s seems to give the side to move, but as '%.20s': which value means Black? Say "
        "with --black-is VALUE, or ignore the column with --side-column none",
        title_of(top, *side).text, cell);
}

static bool is_called_a_label(const char *name, const char *cell) {
    return has_word(name, LABEL_WORDS) && (ff_is_number(cell) || ff_is_missing(cell));
}

static bool is_nameless_number(const char *name, const char *cell) {
    return !*name && ff_is_number(cell);
}

static ff_error *choose_label(const ff_reading *reading, ff_table_top top, ff_columns *columns) {
    int *label = &columns->of[FF_LABEL_COLUMN];
    if (reading->label_column)
        return take_flag(top, "--label-column", reading->label_column, label);
    *label = column_named(top, LABEL_NAMES, NULL);
    if (*label == FF_ABSENT)
        FF_TRY(take_only(top, top.header->count ? is_called_a_label : is_nameless_number,
                         FF_LABEL_COLUMN, columns));
    if (!has_word(name_of(top, *label), " black white ") || reading->score_for) return NULL;
    return FF_FAIL("%s seems not to be the margin of the side to move; if it is a colour's margin, "
                   "add --score-for black or white, and otherwise choose with --label-column",
                   title_of(top, *label).text);
}

/* Before X is taken to move on every board: a side to move as a number may have any name. */
static ff_error *check_no_side_is_missed(const ff_reading *reading, ff_table_top top,
                                         const ff_columns *columns) {
    if (reading->side_column || reading->to_move || columns->of[FF_SIDE_COLUMN] != FF_ABSENT ||
        columns->kind != FF_CELL_BOARD || board_has_side(top, columns))
        return NULL;
    for (int i = columns->of[FF_RECORD_COLUMN] + 1; i < top.first->count; i++) {
        const char *name = name_of(top, i), *cell = cell_of(top, i);
        const bool small_whole = ff_is_number(cell) && may_be_side(cell) && !strpbrk(cell, ".,");
        if (!small_whole || is_used(columns, i) || ff_names_column(name) ||
            has_word(name, WINNER_WORDS))
            continue;
        return FF_FAIL("no side to move is given, unless by %s; add --side-column %d with "
                       "--black-is VALUE, or --side-column none if X is to move",
                       title_of(top, i).text, i + 1);
    }
    return NULL;
}

static bool has_positions(const ff_columns *columns) {
    return columns->kind != FF_CELL_MOVES &&
           (columns->kind != FF_CELL_BOARD || columns->of[FF_SECOND_COLUMN] == FF_ABSENT);
}

static ff_error *choose(const ff_reading *reading, ff_table_top top, ff_columns *columns) {
    int *record = &columns->of[FF_RECORD_COLUMN];
    if (reading->record_column)
        FF_TRY(take_flag(top, "--record-column", reading->record_column, record));
    if (columns->rival != FF_ABSENT)
        return FF_FAIL("both %s and %s hold records; choose with --record-column",
                       title_of(top, *record).text, title_of(top, columns->rival).text);
    if (columns->kind != FF_CELL_MOVES) FF_TRY(choose_side(reading, top, columns));
    if (!has_positions(columns)) return NULL; /* a game is labelled by its own result */
    columns->of[FF_EXACT_COLUMN] = column_named(top, " exact ", NULL);
    columns->of[FF_MOVE_COLUMN] = column_named(top, " move ", is_text);
    FF_TRY(choose_label(reading, top, columns));
    return check_no_side_is_missed(reading, top, columns);
}

static void describe(ff_lines *lines, const char *words, const char *title) {
    const size_t used = strlen(lines->columns);
    snprintf(lines->columns + used, sizeof lines->columns - used, "%s %s", words, title);
}

static void say_columns(ff_lines *lines, ff_table_top top, const ff_columns *columns) {
    const bool games = columns->kind == FF_CELL_MOVES;
    const char *const roles[FF_COLUMN_ROLES] = {games ? "moves from" : "board from",
                                                " and",
                                                ", side to move from",
                                                ", label from",
                                                ", exactness from",
                                                ", move from"};
    for (int role = 0; role < FF_COLUMN_ROLES; role++)
        if (columns->of[role] != FF_ABSENT)
            describe(lines, roles[role], title_of(top, columns->of[role]).text);
    if (has_positions(columns) && ff_reads_labels(lines->reading) &&
        columns->of[FF_LABEL_COLUMN] == FF_ABSENT)
        describe(lines, ",", "no label (see --label-column)");
    int ignored = 0;
    for (int i = 0; i < top.first->count; i++)
        if (!is_used(columns, i) && (*cell_of(top, i) || *name_of(top, i)))
            describe(lines, ignored++ ? "," : "; ignored:", title_of(top, i).text);
    if (ignored || !games) ff_lines_say(lines, FF_SAID_COLUMNS, "%s", lines->columns);
}

ff_error *ff_columns_choose(ff_lines *lines, ff_table_top top, ff_columns *columns) {
    FF_TRY(ff_lines_fatal(lines, choose(lines->reading, top, columns)));
    if (!*lines->columns) say_columns(lines, top, columns);
    return NULL;
}
