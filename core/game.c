#include "core/game.h"
#include "core/notation.h"

static void advance(ff_game *game, int move) {
    game->board = ff_board_play(game->board, move);
    game->colour = ff_other_colour(game->colour);
    game->moves[game->count++] = (uint8_t)move;
}

ff_error *ff_game_play(ff_game *game, int move) {
    if (ff_board_is_legal(game->board, move)) {
        advance(game, move);
        return NULL;
    }
    const bool over = ff_board_is_over(game->board);
    const bool stuck = !ff_board_moves(game->board);
    if (over && move == FF_PASS) return NULL;
    if (stuck && ff_board_is_legal(ff_board_pass(game->board), move)) {
        advance(game, FF_PASS);
        advance(game, move);
        return NULL;
    }
    const int number = ff_board_empties(game->start) - ff_board_empties(game->board) + 1;
    const char *side = ff_colour_name(stuck ? ff_other_colour(game->colour) : game->colour);
    if (over)
        return FF_FAIL("move %d (%s) is illegal: the game is over", number, ff_move_name(move));
    if (move == FF_PASS)
        return FF_FAIL("move %d (pass) is illegal: %s has a legal move", number, side);
    return FF_FAIL("move %d (%s) is illegal for %s", number, ff_move_name(move), side);
}

ff_game ff_game_prefix(const ff_game *game, int count) {
    ff_game prefix = ff_game_from(game->start, game->start_colour);
    for (int i = 0; i < count && i < game->count; i++) advance(&prefix, game->moves[i]);
    return prefix;
}

int ff_game_black_margin(const ff_game *game) {
    const int margin = ff_board_final_score(game->board);
    return game->colour == FF_BLACK ? margin : -margin;
}
