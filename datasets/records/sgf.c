/* The properties of an SGF game with GM[2]. */
#include "core/notation.h"
#include "datasets/records/tree.h"
#include <ctype.h>
#include <string.h>

enum { ROW = 8, SQUARE_LETTERS = 2 };

bool ff_sgf_is_other(const ff_tree *tree) {
    const char *size = ff_tree_value(tree, "SZ");
    return size && strcmp(size, "8") != 0 && strcmp(size, "8:8") != 0;
}

/* The square that two characters name, as "f5" or "fe", or FF_NO_MOVE. */
static int square_at(const char *text) {
    const unsigned column = (unsigned)tolower((unsigned char)text[0]) - 'a';
    if (column >= ROW) return FF_NO_MOVE;
    const int second = tolower((unsigned char)text[1]);
    const unsigned row = (unsigned)(second - (isdigit(second) ? '1' : 'a'));
    return row < ROW ? (int)(ROW * row + column) : FF_NO_MOVE;
}

/* A square, or a rectangle such as "aa:cc". Empty if it is neither. */
static uint64_t squares_of(const char *text) {
    const int first = square_at(text);
    if (first == FF_NO_MOVE) return 0;
    if (text[SQUARE_LETTERS] == ':') text += SQUARE_LETTERS + 1;
    const int last = square_at(text);
    if (last == FF_NO_MOVE || text[SQUARE_LETTERS]) return 0;
    uint64_t squares = 0;
    for (int square = first; square <= last; square++)
        if (square % ROW >= first % ROW && square % ROW <= last % ROW)
            squares |= (uint64_t)1 << square;
    return squares;
}

/* AB, AW or AE: add Black's discs, add White's, or empty the squares. */
static bool is_setup(const ff_property *property) {
    return property->name[0] == 'A';
}

static ff_colour first_colour(const ff_tree *tree) {
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        if (ff_property_is_move(item)) return ff_property_colour(item);
        if (strcmp(item->name, "PL") == 0) return strpbrk(item->value, "Ww2") ? FF_WHITE : FF_BLACK;
    }
    return FF_BLACK;
}

ff_error *ff_sgf_start(const ff_tree *tree, ff_game *game) {
    const bool set_up = ff_tree_value(tree, "AB") || ff_tree_value(tree, "AW");
    ff_board black = set_up ? FF_REVERSI_START : FF_START; /* the board as Black sees it */
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        if (!is_setup(item) || !*item->value) continue;
        const uint64_t squares = squares_of(item->value);
        if (!squares) return FF_FAIL("%s[%.12s] names no square", item->name, item->value);
        black.mover &= ~squares;
        black.opponent &= ~squares;
        if (item->name[1] == 'B') black.mover |= squares;
        if (item->name[1] == 'W') black.opponent |= squares;
    }
    const bool standard = ff_board_equal(black, FF_START) && !ff_tree_value(tree, "PL");
    const ff_colour colour = standard ? FF_BLACK : first_colour(tree);
    *game = ff_game_from(colour == FF_BLACK ? black : ff_board_pass(black), colour);
    return NULL;
}

/* Go's spellings of a pass are taken too. */
static int move_of(const char *text) {
    if (!*text || strcasecmp(text, "tt") == 0) return FF_PASS;
    int move = square_at(text);
    const char *after = move == FF_NO_MOVE ? ff_move_scan(text, &move) : text + SQUARE_LETTERS;
    return after && !*after ? move : FF_NO_MOVE;
}

ff_error *ff_sgf_apply(const ff_property *property, ff_game *game) {
    if (is_setup(property) && game->count)
        return FF_FAIL("%s changes the board after the first move", property->name);
    if (!ff_property_is_move(property)) return NULL;
    const int move = move_of(property->value);
    if (move == FF_NO_MOVE)
        return FF_FAIL("move %d: '%.12s' is not a move", ff_game_next_number(game),
                       property->value);
    return ff_game_play_as(game, ff_property_colour(property), move);
}
