#include "datasets/records/board.h"
#include "base/memory.h"
#include "base/number.h"
#include "core/notation.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

#define CELL_GAPS " \t,;|\""
#define ROW_GAPS " \t/|"

/* What a square can be written as. The numbers are in order. */
typedef enum { NONE, EMPTY, X, O, STAR, B, W, MINUS_ONE, ZERO, ONE, TWO, SYMBOLS } symbol;

enum { HALF_BOARD = FF_SQUARES / 2, MAX_NAME_BYTES = 400 };

static symbol symbol_of(char c) {
    static const uint8_t symbols[256] = {
        ['-'] = EMPTY, ['.'] = EMPTY, ['_'] = EMPTY, ['X'] = X,   ['x'] = X,
        ['O'] = O,     ['o'] = O,     ['*'] = STAR,  ['B'] = B,   ['b'] = B,
        ['W'] = W,     ['w'] = W,     ['0'] = ZERO,  ['1'] = ONE, ['2'] = TWO};
    return (symbol)symbols[(unsigned char)c];
}

/* A cell holds one character, or a number in any form, such as -1 or 1.0. */
static symbol scan_cell(const char **text) {
    const size_t length = strcspn(*text, CELL_GAPS);
    symbol found = length == 1 ? symbol_of(**text) : NONE;
    char *end = NULL;
    const double number = length > 1 ? ff_strtod(*text, &end) : 0;
    if (end == *text + length && number >= -1 && number <= 2 && number == (int)number)
        found = (symbol)(ZERO + (int)number);
    if (found) *text += length;
    return found;
}

/* Whether each square has a cell of its own, as in "X - O" or "1.0,-1.0". */
static bool is_in_cells(const char *text) {
    const char *after = text;
    const size_t length = strcspn(text, CELL_GAPS ROW_GAPS);
    const bool exponent = length < HALF_BOARD && memchr(text, 'e', length); /* as NumPy saves */
    return (length < FF_BOARD_SIDE || exponent) && scan_cell(&after);
}

/* Sets a bit in `squares` for each one read, and returns how many. Discs are letters or numbers. */
static int scan_squares(const char **text, uint64_t squares[SYMBOLS]) {
    const bool in_cells = is_in_cells(*text);
    bool letters = false, numbers = false;
    const char *at = *text;
    int count = 0;
    for (; count < FF_SQUARES; count++) {
        const char *next = at;
        if (in_cells) next += strspn(next, CELL_GAPS "/");
        if (!in_cells && count % FF_BOARD_SIDE == 0 && !symbol_of(*next))
            next += strspn(next, ROW_GAPS);
        const symbol found = in_cells ? scan_cell(&next) : symbol_of(*next++);
        letters |= found > EMPTY && found < MINUS_ONE;
        numbers |= found >= MINUS_ONE;
        if (!found || (letters && numbers)) break;
        squares[found] |= (uint64_t)1 << count;
        at = next;
    }
    *text = at;
    return count;
}

static bool is_fen(const char *text) {
    const size_t length = strspn(text, "pP12345678/");
    int slashes = 0;
    for (size_t i = 0; i < length; i++) slashes += text[i] == '/';
    return slashes == FF_BOARD_SIDE - 1 && strcspn(text, "pP") < length;
}

/* Dashes alone are a rule, unless they are Reversi's empty board with its side to move. */
static bool begins_board(const char *text) {
    if (!symbol_of(*text) || is_fen(text)) return is_fen(text);
    uint64_t squares[SYMBOLS] = {0};
    const int count = scan_squares(&text, squares);
    const bool plain = __builtin_popcountll(squares[EMPTY] | squares[ZERO]) == count &&
                       !(squares[EMPTY] && squares[ZERO]);
    if (!plain) return count >= HALF_BOARD;
    return count == FF_SQUARES && ff_scan_colour(text + strspn(text, CELL_GAPS), &(ff_colour){0});
}

const char *ff_find_board(const char *text) {
    for (const char *at = text; *at && at - text < MAX_NAME_BYTES;) {
        if (begins_board(at)) return at;
        at += strcspn(at, CELL_GAPS ":=[('");
        at += strspn(at, CELL_GAPS ":=[('");
    }
    return NULL;
}

/* Edax's FEN: row 8 comes first, p is Black, P is White, and a digit is so many empty squares. */
static ff_error *scan_fen(const char **text, ff_written_board *board) {
    enum { FLIP_ROWS = 56 };
    int square = 0;
    for (char c = 0; square < FF_SQUARES && (c = **text); ++*text) {
        if (c == 'p' || c == 'P')
            board->discs[c == 'P' ? FF_WHITE : FF_BLACK] |= (uint64_t)1 << (square++ ^ FLIP_ROWS);
        else if (c >= '1' && c <= '8' - square % FF_BOARD_SIDE)
            square += c - '0';
        else if (c != '/' || square % FF_BOARD_SIDE)
            break;
    }
    board->lettered = true;
    return square == FF_SQUARES ? NULL : FF_FAIL("the FEN needs 8 rows of p, P and digits");
}

/* A star is Black, as in GGF; but beside X, stars on one side's legal moves only mark them. */
static void take_letters(const uint64_t squares[SYMBOLS], ff_written_board *board) {
    const ff_board black = {.mover = squares[X] | squares[B], .opponent = squares[O] | squares[W]};
    const uint64_t stars = squares[STAR];
    const bool marks =
        stars && black.mover &&
        (!(stars & ~ff_board_moves(black)) || !(stars & ~ff_board_moves(ff_board_pass(black))));
    board->discs[FF_BLACK] = black.mover | (marks ? 0 : stars);
    board->discs[FF_WHITE] = black.opponent;
    board->lettered = squares[B] | squares[W];
}

/* The number after the board is the side to move if, on the file's first, it is a disc's. */
static ff_error *scan_number_side(ff_lines *lines, const uint64_t squares[SYMBOLS], symbol black,
                                  const char **text, ff_written_board *board) {
    ff_number_boards *file = &lines->number_boards;
    const char *after = *text + strspn(*text, CELL_GAPS);
    const symbol side = scan_cell(&after);
    const bool is_side =
        side >= MINUS_ONE && (side == black || squares[side] & board->discs[FF_WHITE]);
    if (!file->seen) file->side_follows = is_side;
    file->seen = true;
    if (!file->side_follows) return NULL;
    if (!is_side)
        return FF_FAIL("the first board is followed by its side to move, and this one is not; if "
                       "the numbers are labels, give --label-column 2");
    ff_lines_say(lines, FF_SAID_SIDE, "the number after each board is taken as its side to move");
    board->side = (ff_side){.stated = true, .colour = side == black ? FF_BLACK : FF_WHITE};
    *text = after;
    return NULL;
}

/* 0 is an empty square, unless it is Black, or the file draws empty squares as dots. */
static ff_error *take_numbers(ff_lines *lines, const uint64_t squares[SYMBOLS], const char **text,
                              ff_written_board *board) {
    const char *flag = lines->reading->black_is;
    const symbol black = flag ? scan_cell(&flag) : NONE;
    if (black < MINUS_ONE)
        return ff_lines_fatal(lines,
                              FF_FAIL("the board's squares are numbers: which means Black (or the "
                                      "side to move, if the file names none)? Say with --black-is "
                                      "NUMBER"));
    lines->number_boards.zero_is_disc |= squares[EMPTY] != 0;
    const uint64_t empty = squares[EMPTY] | (lines->number_boards.zero_is_disc ? 0 : squares[ZERO]);
    board->discs[FF_BLACK] = squares[black];
    board->discs[FF_WHITE] = black == ZERO ? squares[ONE] : ~(squares[black] | empty);
    return scan_number_side(lines, squares, black, text, board);
}

ff_error *ff_scan_board(ff_lines *lines, const char **text, ff_written_board *board) {
    *board = (ff_written_board){0};
    if (is_fen(*text)) return scan_fen(text, board);
    uint64_t squares[SYMBOLS] = {0};
    const int count = scan_squares(text, squares);
    const char next = **text;
    if (count < FF_SQUARES && (!next || strchr(CELL_GAPS "+]", next)))
        return FF_FAIL("the board has %d squares, but needs 64 squares", count);
    if (count < FF_SQUARES)
        return FF_FAIL("square %s of the board is '%c'; use X, O or -", ff_move_name(count),
                       isprint((unsigned char)next) ? next : '?');
    const bool numbers = squares[MINUS_ONE] | squares[ZERO] | squares[ONE] | squares[TWO];
    const bool side_touches = !numbers && ff_scan_colour(*text, &(ff_colour){0});
    if (next && !side_touches && !strchr(CELL_GAPS "+:'/])", next))
        return FF_FAIL("the board has more than 64 squares");
    if (numbers) return take_numbers(lines, squares, text, board);
    take_letters(squares, board);
    return NULL;
}

const char *ff_scan_diagram_row(const char *text, char squares[FF_BOARD_SIDE]) {
    text += strspn(text, " \t");
    if (isdigit((unsigned char)*text)) text += 1 + strspn(text + 1, ":)");
    for (int column = 0; column < FF_BOARD_SIDE; column++) {
        /* Between bars, an empty square may be left blank. */
        const char *bar = text + strspn(text, " ");
        if (bar[0] == '|' && bar[1] == ' ' && bar[1 + strspn(bar + 1, " ")] == '|') {
            squares[column] = '-';
            text = bar + 1;
            continue;
        }
        if (!symbol_of(*text)) text += strspn(text, " \t|,");
        if (!symbol_of(*text) || symbol_of(*text) >= MINUS_ONE) return NULL;
        squares[column] = *text++;
    }
    if (*text && !strchr(" \t|", *text) && !isdigit((unsigned char)*text)) return NULL;
    /* A ninth square means a larger board; but "X to move" may stand beside a row. */
    text += strspn(text, " \t|");
    const bool ninth = symbol_of(*text) && !isdigit((unsigned char)*text) && !strpbrk(text, "aeiu");
    return ninth ? NULL : text;
}

const char *ff_scan_colour(const char *text, ff_colour *colour) {
    static const char *const names[] = {"black", "white", "dark", "light", "noir", "blanc"};
    const symbol disc = symbol_of(*text);
    /* A score or a move may touch X and O, as in "O4" and "Xf5"; but "b4" is a square. */
    const bool apart =
        disc &&
        (!isalnum((unsigned char)text[1]) ||
         (disc <= O && (isdigit((unsigned char)text[1]) || ff_move_scan(text + 1, &(int){0}))));
    if (disc >= X && disc <= W && apart) {
        *colour = disc == O || disc == W ? FF_WHITE : FF_BLACK;
        return text + 1;
    }
    for (size_t i = 0; isalpha((unsigned char)*text) && i < FF_COUNT(names); i++) {
        const size_t length = strlen(names[i]);
        if (strncasecmp(text, names[i], length) != 0 || isalpha((unsigned char)text[length]))
            continue;
        *colour = i % 2 ? FF_WHITE : FF_BLACK;
        return text + length;
    }
    return NULL;
}

/* The text after the first of these phrases that it begins with, or NULL. */
static const char *past_phrase(const char *text, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (strncasecmp(text, *phrases, strlen(*phrases)) == 0) return text + strlen(*phrases);
    return NULL;
}

const char *ff_scan_side_phrase(const char *text, ff_colour *colour) {
    static const char *const after_side[] = {"to move", "to play",  "'s turn", "\"s turn",
                                             "'s move", "\"s move", "番",      NULL};
    static const char *const before_side[] = {"to move", "to play", "to_move", "turn", "side",
                                              "next",    "mover",   "手番",    NULL};
    const char *after = ff_scan_colour(text, colour);
    if (after) return past_phrase(after + strspn(after, " )"), after_side);
    if (!isalpha((unsigned char)*text) && isascii((unsigned char)*text)) return NULL;
    after = past_phrase(text, before_side);
    if (!after) return NULL;
    after += strspn(after, " ");
    return *after == ':' || *after == '=' ? ff_scan_colour(after + strspn(after, ":= "), colour)
                                          : NULL;
}

ff_side ff_find_side_phrase(const char *text) {
    ff_side side = {.stated = true};
    for (const char *at = text; *at; at++)
        if ((at == text || !isalnum((unsigned char)at[-1])) &&
            ff_scan_side_phrase(at, &side.colour))
            return side;
    return (ff_side){0};
}
