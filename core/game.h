/* A game: a start position and the moves since, passes included. */
#pragma once
#include "base/error.h"
#include "core/board.h"

typedef enum { FF_BLACK, FF_WHITE } ff_colour;

static inline ff_colour ff_other_colour(ff_colour colour) {
    return colour == FF_BLACK ? FF_WHITE : FF_BLACK;
}

enum { FF_MAX_PLIES = 130 }; /* 64 moves, each after a pass */

typedef struct {
    ff_board start, board; /* each seen by its side to move */
    ff_colour start_colour, colour;
    int count;
    uint8_t moves[FF_MAX_PLIES]; /* squares, or FF_PASS */
} ff_game;

static inline ff_game ff_game_from(ff_board start, ff_colour colour) {
    return (ff_game){.start = start, .board = start, .start_colour = colour, .colour = colour};
}

/* Plays a square or FF_PASS. A square played when the mover must pass implies that pass; a pass
 * after the end is ignored. An illegal move is named with its number, and changes nothing. */
FF_CHECKED ff_error *ff_game_play(ff_game *game, int move);
/* The same for a move that a record says is by `colour`. */
FF_CHECKED ff_error *ff_game_play_as(ff_game *game, ff_colour colour, int move);
/* The number of the next move, from 1. Passes are not counted. */
int ff_game_next_number(const ff_game *game);
/* The game as it stood after its first `count` moves and passes. */
ff_game ff_game_prefix(const ff_game *game, int count);
/* Black's margin if the game ends here, with the empties going to the winner. */
int ff_game_black_margin(const ff_game *game);
