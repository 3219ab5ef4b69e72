#include "core/notation.h"
#include "base/memory.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ROW(n) "a" n, "b" n, "c" n, "d" n, "e" n, "f" n, "g" n, "h" n
#define SPACE " \t\r\n"
#define SEPARATORS SPACE ",;-./|"

const char *ff_move_name(int move) {
    static const char names[][5] = {ROW("1"), ROW("2"), ROW("3"), ROW("4"), ROW("5"),
                                    ROW("6"), ROW("7"), ROW("8"), "pass"};
    return move >= 0 && move <= FF_PASS ? names[move] : "none";
}

const char *ff_move_scan(const char *text, int *move) {
    static const char *const passes[] = {"pass", "pa", "ps", "--", "@@@@"};
    const int column = tolower((unsigned char)text[0]) - 'a';
    if (column >= 0 && column < 8 && text[1] >= '1' && text[1] <= '8') {
        *move = 8 * (text[1] - '1') + column;
        return text + 2;
    }
    for (size_t i = 0; i < FF_COUNT(passes); i++) {
        if (strncasecmp(text, passes[i], strlen(passes[i])) != 0) continue;
        *move = FF_PASS;
        return text + strlen(passes[i]);
    }
    return NULL;
}

enum { EMPTY = 2, NO_SQUARE };

static int square_of(char c) {
    if (!c) return NO_SQUARE;
    if (strchr("Xx*Bb", c)) return FF_BLACK;
    if (strchr("OoWw", c)) return FF_WHITE;
    return c == '-' || c == '.' ? EMPTY : NO_SQUARE;
}

ff_error *ff_board_scan(const char *text, ff_board *board, ff_colour *colour, const char **rest) {
    uint64_t discs[EMPTY + 1] = {0};
    for (int square = 0; square < 64; square++, text++) {
        text += strspn(text, SPACE);
        if (!*text || *text == ';')
            return FF_FAIL("the board is too short: it needs 64 squares and the side to move");
        if (square_of(*text) == NO_SQUARE)
            return FF_FAIL("square %s of the board is '%c'; use X, O or -", ff_move_name(square),
                           isprint((unsigned char)*text) ? *text : '?');
        discs[square_of(*text)] |= (uint64_t)1 << square;
    }
    text += strspn(text, SPACE ",");
    const int side = square_of(*text);
    if (side >= EMPTY)
        return FF_FAIL("the board needs exactly 64 squares, then the side to move: X or O");
    text += strncasecmp(text, "black", 5) == 0 || strncasecmp(text, "white", 5) == 0 ? 5 : 1;
    const char *next = text + strspn(text, SPACE);
    int move = 0;
    if (square_of(*next) != NO_SQUARE && *next != '-' && !ff_move_scan(next, &move))
        return FF_FAIL("the board has more than 64 squares");
    *colour = (ff_colour)side;
    *board = (ff_board){discs[side], discs[!side]};
    *rest = text;
    return NULL;
}

char *ff_board_format(ff_board board, ff_colour colour, char text[FF_BOARD_TEXT]) {
    const char mine = "XO"[colour], theirs = "OX"[colour];
    for (int square = 0; square < 64; square++)
        text[square] = board.mover >> square & 1      ? mine
                       : board.opponent >> square & 1 ? theirs
                                                      : '-';
    text[64] = ' ', text[65] = mine, text[66] = '\0';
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
                           ff_board_empties(game->start) - ff_board_empties(game->board) + 1, text);
        FF_TRY(ff_game_play(game, move));
        text = after;
    }
    return NULL;
}

ff_error *ff_game_parse(const char *text, ff_game *game) {
    text += strspn(text, SPACE);
    int move = FF_PASS;
    if (!*text ||
        (ff_move_scan(next_move(text, true), &move) && move != FF_PASS &&
         strspn(text, "-.Bb") < 8) ||
        square_of(*text) == NO_SQUARE) {
        const bool placing = move < 64 && (FF_CENTRE >> move & 1);
        *game = ff_game_from(placing ? FF_REVERSI_START : FF_START, FF_BLACK);
        return ff_game_play_text(game, text);
    }
    ff_board board = {0};
    ff_colour colour = FF_BLACK;
    FF_TRY(ff_board_scan(text, &board, &colour, &text));
    *game = ff_game_from(board, colour);
    const char *tail = text + strspn(text, SPACE ";,");
    const bool score = tail[strspn(tail, "+-0123456789.;" SPACE)] == '\0';
    return score || strchr(tail, ':') || *tail == '%' ? NULL : ff_game_play_text(game, tail);
}

char *ff_game_format(const ff_game *game, char text[FF_TRANSCRIPT_TEXT]) {
    char *end = text;
    for (int i = 0; i < game->count; i++)
        if (game->moves[i] != FF_PASS) end = mempcpy(end, ff_move_name(game->moves[i]), 2);
    *end = '\0';
    return text;
}
