#include "core/game.h"
#include "core/moves.h"
#include "core/notation.h"

static void record_ply(ff_game *game, int move, ff_board after) {
    game->board = after;
    game->colour = ff_other_colour(game->colour);
    game->moves[game->count++] = (uint8_t)move;
}

static void advance(ff_game *game, int move) {
    record_ply(game, move, ff_board_play(game->board, move));
}

/* Nearly every move is a disc that flips others, and its flips alone prove it legal. */
static bool play_if_it_flips(ff_game *game, int move) {
    const ff_board board = game->board;
    if (move < 0 || move >= FF_SQUARES || ff_board_is_placing(board)) return false;
    const uint64_t flips = (board.mover | board.opponent) >> move & 1 ? 0 : ff_flips(board, move);
    if (flips) record_ply(game, move, ff_after(board, move, flips));
    return flips != 0;
}

int ff_game_next_number(const ff_game *game) {
    return ff_board_empties(game->start) - ff_board_empties(game->board) + 1;
}

ff_error *ff_game_play(ff_game *game, int move) {
    if (play_if_it_flips(game, move)) return NULL;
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
    const int number = ff_game_next_number(game);
    const char *side = ff_colour_name(stuck ? ff_other_colour(game->colour) : game->colour);
    if (over)
        return FF_FAIL("move %d (%s) is illegal: the game is over", number, ff_move_name(move));
    if (move == FF_PASS)
        return FF_FAIL("move %d (pass) is illegal: %s has a legal move", number, side);
    return FF_FAIL("move %d (%s) is illegal for %s", number, ff_move_name(move), side);
}

ff_error *ff_game_play_as(ff_game *game, ff_colour colour, int move) {
    if (game->colour == colour && play_if_it_flips(game, move)) return NULL;
    if (game->colour != colour && !ff_board_moves(game->board)) FF_TRY(ff_game_play(game, FF_PASS));
    const bool must_pass = move != FF_PASS && !ff_board_moves(game->board);
    if ((game->colour != colour || must_pass) && !ff_board_is_over(game->board))
        return FF_FAIL("move %d (%s) is illegal: it is not %s's turn", ff_game_next_number(game),
                       ff_move_name(move), ff_colour_name(colour));
    return ff_game_play(game, move);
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
