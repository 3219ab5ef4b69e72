#include "core/notation.h"
#include "base/memory.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ROW(n) "a" n, "b" n, "c" n, "d" n, "e" n, "f" n, "g" n, "h" n
#define SPACE " \t\r\n"
#define SEPARATORS SPACE ",;-./|"

enum { SIDE = 8 }; /* squares in a row */

const char *ff_colour_name(ff_colour colour) {
    return colour == FF_BLACK ? "Black" : "White";
}

const char *ff_move_name(int move) {
    static const char names[][5] = {ROW("1"), ROW("2"), ROW("3"), ROW("4"), ROW("5"),
                                    ROW("6"), ROW("7"), ROW("8"), "pass"};
    return move >= 0 && move <= FF_PASS ? names[move] : "none";
}

const char *ff_move_scan(const char *text, int *move) {
    static const char *const passes[] = {"pass", "pa", "ps", "--", "@@@@"};
    const int column = tolower((unsigned char)text[0]) - 'a';
    if (column >= 0 && column < SIDE && text[1] >= '1' && text[1] <= '8') {
        *move = SIDE * (text[1] - '1') + column;
        return text + 2;
    }
    for (size_t i = 0; i < FF_COUNT(passes); i++) {
        if (strncasecmp(text, passes[i], strlen(passes[i])) != 0) continue;
        *move = FF_PASS;
        return text + strlen(passes[i]);
    }
    return NULL;
}

/* What a character of a board stands for, if not a colour. */
enum { EMPTY = 2, NO_SQUARE };

static int content_of(char c) {
    if (c == '-' || c == '.') return EMPTY;
    const int letter = tolower((unsigned char)c);
    if (letter == 'x' || letter == '*' || letter == 'b') return FF_BLACK;
    return letter == 'o' || letter == 'w' ? FF_WHITE : NO_SQUARE;
}

ff_error *ff_board_scan(const char *text, ff_board *board, ff_colour *colour, const char **rest) {
    uint64_t discs[EMPTY + 1] = {0};
    for (int square = 0; square < FF_SQUARES; square++, text++) {
        while (isspace((unsigned char)*text)) text++;
        if (!*text || *text == ';')
            return FF_FAIL("the board is too short: it needs 64 squares and the side to move");
        if (content_of(*text) == NO_SQUARE)
            return FF_FAIL("square %s of the board is '%c'; use X, O or -", ff_move_name(square),
                           isprint((unsigned char)*text) ? *text : '?');
        discs[content_of(*text)] |= (uint64_t)1 << square;
    }
    text += strspn(text, SPACE ",");
    const int side = content_of(*text);
    if (side >= EMPTY)
        return FF_FAIL("the board needs exactly 64 squares, then the side to move: X or O");
    const char *name = ff_colour_name((ff_colour)side);
    text += strncasecmp(text, name, strlen(name)) == 0 ? strlen(name) : 1;
    const char *next = text + strspn(text, SPACE);
    int move = 0;
    if (content_of(*next) != NO_SQUARE && *next != '-' && !ff_move_scan(next, &move))
        return FF_FAIL("the board has more than 64 squares");
    *colour = (ff_colour)side;
    *board = (ff_board){.mover = discs[side], .opponent = discs[!side]};
    *rest = text;
    return NULL;
}

char *ff_board_format(ff_board board, ff_colour colour, char text[FF_BOARD_TEXT]) {
    const char mine = "XO"[colour], theirs = "OX"[colour];
    for (int square = 0; square < FF_SQUARES; square++) {
        text[square] = '-';
        if (board.mover >> square & 1) text[square] = mine;
        if (board.opponent >> square & 1) text[square] = theirs;
    }
    text[FF_SQUARES] = ' ';
    text[FF_SQUARES + 1] = mine;
    text[FF_SQUARES + 2] = '\0';
    return text;
}

/* Skips separators and move numbers. A number must stand apart from the square before it. */
static const char *next_move(const char *text, bool apart) {
    for (;; apart = true) {
        const size_t digits = strspn(text, "0123456789");
        if (digits && apart && text[digits] && strchr(".) ", text[digits]))
            text += digits + 1;
        else if (*text && strchr(SEPARATORS, *text) && strncmp(text, "--", 2) != 0)
            text++;
        else
            return text;
    }
}

ff_error *ff_game_play_text(ff_game *game, const char *text) {
    for (text = next_move(text, true); *text; text = next_move(text, false)) {
        int move = 0;
        const char *after = ff_move_scan(text, &move);
        if (!after)
            return FF_FAIL("move %d: '%.8s' is not a move; write squares such as f5",
                           ff_game_next_number(game), text);
        FF_TRY(ff_game_play(game, move));
        text = after;
    }
    return NULL;
}

/* Whether a line is meant as moves, and not as a board. A board can begin like a pass ("--"), or
 * like a move in column b. `first` gets the first move, if there is one. */
static bool begins_with_moves(const char *text, int *first) {
    if (!*text) return true;
    const bool square = ff_move_scan(next_move(text, true), first) && *first != FF_PASS;
    const bool like_a_row = strspn(text, "-.Bb") >= SIDE;
    return (square && !like_a_row) || content_of(*text) == NO_SQUARE;
}

ff_error *ff_game_parse(const char *text, ff_game *game) {
    text += strspn(text, SPACE);
    int move = FF_PASS;
    if (begins_with_moves(text, &move)) {
        const bool placing = move < FF_SQUARES && (FF_CENTRE >> move & 1);
        *game = ff_game_from(placing ? FF_REVERSI_START : FF_START, FF_BLACK);
        return ff_game_play_text(game, text);
    }
    ff_board board = {0};
    ff_colour colour = FF_BLACK;
    FF_TRY(ff_board_scan(text, &board, &colour, &text));
    *game = ff_game_from(board, colour);
    const char *tail = text + strspn(text, SPACE ";,");
    const bool score = tail[strspn(tail, "+-0123456789.;" SPACE)] == '\0';
    const bool scores_of_moves = strchr(tail, ':') != NULL;
    const bool comment = *tail == '%';
    return score || scores_of_moves || comment ? NULL : ff_game_play_text(game, tail);
}

char *ff_game_format(const ff_game *game, char text[FF_TRANSCRIPT_TEXT]) {
    char *end = text;
    for (int i = 0; i < game->count; i++) {
        if (game->moves[i] == FF_PASS) continue;
        const char *name = ff_move_name(game->moves[i]);
        *end++ = name[0];
        *end++ = name[1];
    }
    *end = '\0';
    return text;
}
