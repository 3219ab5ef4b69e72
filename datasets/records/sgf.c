/* The properties of an SGF game with GM[2]. */
#include "core/notation.h"
#include "datasets/records/tree.h"
#include <ctype.h>
#include <string.h>

bool ff_sgf_is_other(const ff_tree *tree) {
    const char *size = ff_tree_value(tree, "SZ");
    return size && strcmp(size, "8") != 0 && strcmp(size, "8:8") != 0;
}

/* The square that two characters name, as "f5" or "fe", or -1. */
static int square_at(const char *text) {
    const unsigned column = (unsigned)tolower((unsigned char)text[0]) - 'a';
    if (column > 7) return -1;
    const int second = tolower((unsigned char)text[1]);
    const unsigned row = (unsigned)(second - (isdigit(second) ? '1' : 'a'));
    return row > 7 ? -1 : (int)(8 * row + column);
}

/* A square, or a rectangle such as "aa:cc". Empty if it is neither. */
static uint64_t squares_of(const char *text) {
    const int first = square_at(text);
    const bool range = first >= 0 && text[2] == ':';
    const int last = range ? square_at(text + 3) : first;
    if (last < 0 || text[range ? 5 : 2]) return 0;
    uint64_t squares = 0;
    for (int square = first; square <= last; square++)
        if (square % 8 >= first % 8 && square % 8 <= last % 8) squares |= (uint64_t)1 << square;
    return squares;
}

static ff_colour first_colour(const ff_tree *tree) {
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        if (!item->name[1]) return item->name[0] == 'W' ? FF_WHITE : FF_BLACK;
        if (item->name[0] == 'P') return strpbrk(item->value, "Ww2") ? FF_WHITE : FF_BLACK;
    }
    return FF_BLACK;
}

ff_error *ff_sgf_start(const ff_tree *tree, ff_record *record) {
    uint64_t discs[2] = {FF_START.mover, FF_START.opponent};
    if (ff_tree_value(tree, "AB") || ff_tree_value(tree, "AW")) discs[0] = discs[1] = 0;
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        if (item->name[0] != 'A' || !*item->value) continue;
        const uint64_t squares = squares_of(item->value);
        if (!squares) return FF_FAIL("%s[%.12s] names no square", item->name, item->value);
        discs[0] &= ~squares, discs[1] &= ~squares;
        if (item->name[1] != 'E') discs[item->name[1] == 'W'] |= squares;
    }
    const bool standard = ff_board_equal((ff_board){discs[0], discs[1]}, FF_START);
    const ff_colour colour = standard && !ff_tree_value(tree, "PL") ? FF_BLACK : first_colour(tree);
    record->game = ff_game_from((ff_board){discs[colour], discs[!colour]}, colour);
    return NULL;
}

ff_error *ff_sgf_apply(const ff_property *property, ff_record *record) {
    if (property->name[0] == 'A' && record->game.count)
        return FF_FAIL("%s changes the board after the first move", property->name);
    if (property->name[1]) return NULL;
    const char *text = property->value, *after = NULL;
    int move = square_at(text);
    if (move >= 0)
        after = text + 2;
    else if (!*text || strcasecmp(text, "tt") == 0)
        move = FF_PASS, after = "";
    else
        after = ff_move_scan(text, &move);
    if (!after || *after)
        return FF_FAIL("move %d: '%.12s' is not a move", ff_next_move_number(&record->game), text);
    return ff_play_as(&record->game, property->name[0] == 'B' ? FF_BLACK : FF_WHITE, move);
}
