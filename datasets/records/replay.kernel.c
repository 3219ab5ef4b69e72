#include "datasets/records/replay.h"
#include "core/moves.h"

static ff_colour colour_at(const ff_game *game, int ply) {
    return (ff_colour)((game->start_colour + ply) & 1);
}

static int play(ff_game *game, const uint8_t *squares, int count) {
    ff_board board = game->board;
    int played = 0, plies = game->count;
    for (; played < count; played++) {
        const int square = squares[played];
        if (square == FF_PASS || (board.mover | board.opponent) >> square & 1) break;
        uint64_t flips = ff_flips(board, square);
        if (!flips) {
            if (ff_moves(board)) break;
            flips = ff_flips(ff_board_pass(board), square);
            if (!flips) break;
            board = ff_board_pass(board);
            game->moves[plies++] = FF_PASS;
        }
        board = ff_after(board, square, flips);
        game->moves[plies++] = (uint8_t)square;
    }
    game->board = board;
    game->count = plies;
    game->colour = colour_at(game, plies);
    return played;
}

static size_t rows(const ff_game *game, int result, ff_position *out) {
    ff_board board = game->start;
    size_t count = 0;
    for (int ply = 0; ply < game->count; ply++) {
        const int move = game->moves[ply];
        if (move == FF_PASS || ff_board_is_placing(board)) {
            board = ff_board_play(board, move);
            continue;
        }
        out[count] = ff_game_row(board, colour_at(game, ply), result);
        out[count++].move = (uint8_t)move;
        board = ff_after(board, move, ff_flips(board, move));
    }
    return count;
}

const ff_replay_kernel FF_KERNEL(ff_replay) = {.play = play, .rows = rows};
