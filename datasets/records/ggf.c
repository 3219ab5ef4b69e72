/* The properties of a GGF game. RE is not read: komi and resignations make it no label. */
#include "core/notation.h"
#include "datasets/records/tree.h"
#include <stdlib.h>
#include <string.h>

static bool other_size(const char *text) {
    const char *number = text + strspn(text, "sS ");
    return *number >= '0' && *number <= '9' && strtol(number, NULL, 10) != 8;
}

bool ff_ggf_is_other(const ff_tree *tree) {
    const char *game = ff_tree_value(tree, "GM"), *type = ff_tree_value(tree, "TY");
    const char *board = ff_tree_value(tree, "BO");
    if (game && strcasecmp(game, "othello") != 0 && strcasecmp(game, "reversi") != 0) return true;
    return (type && (other_size(type) || strpbrk(type, "aA"))) || (board && other_size(board));
}

static ff_error *read_start(const char *text, ff_game *game) {
    if (game->count) return FF_FAIL("BO comes after the first move");
    ff_board board = {0};
    ff_colour colour = FF_BLACK;
    ff_error *error = ff_board_scan(text + (*text == '8'), &board, &colour, &text);
    if (error) return FF_WRAP(error, "BO");
    *game = ff_game_from(board, colour);
    return NULL;
}

ff_error *ff_ggf_apply(const ff_property *property, ff_record *record) {
    if (strcmp(property->name, "BO") == 0) return read_start(property->value, &record->game);
    if (property->name[1]) return NULL;
    int move = 0;
    const char *after = ff_move_scan(property->value, &move);
    if (!after || !strchr("/ ", *after))
        return FF_FAIL("move %d: '%.12s' is not a move", ff_record_move_number(record),
                       property->value);
    return ff_record_play_as(record, property->name[0] == 'B' ? FF_BLACK : FF_WHITE, move);
}
