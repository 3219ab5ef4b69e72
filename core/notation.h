/* Moves, boards and games as text. */
#pragma once
#include "core/game.h"

enum { FF_BOARD_TEXT = 67, FF_TRANSCRIPT_TEXT = 130 }; /* bytes, with the terminator */

/* "Black" or "White". */
const char *ff_colour_name(ff_colour colour);
/* "f5", "pass", or "none" for anything else. */
const char *ff_move_name(int move);
/* Reads a square or a pass (pass, pa, ps, --, @@@@) in either case, and returns the text after
 * it; NULL if there is none. */
const char *ff_move_scan(const char *text, int *move);

/* Reads 64 squares (X x * B b, O o W w, - .), perhaps with spaces, then the side to move, as one
 * of those letters or as Black or White. `rest` gets the text that follows. */
FF_CHECKED ff_error *ff_board_scan(const char *text, ff_board *board, ff_colour *colour,
                                   const char **rest);
/* "<64 squares> X". Returns `text`. */
char *ff_board_format(ff_board board, ff_colour colour, char text[FF_BOARD_TEXT]);

/* Plays the moves in `text`: any case, separators and move numbers, passes written or implied. */
FF_CHECKED ff_error *ff_game_play_text(ff_game *game, const char *text);
/* One line: moves from the standard start (or from the Reversi start, if the first is in the
 * centre), or a board, perhaps followed by moves or by OBF's scores, which are ignored. */
FF_CHECKED ff_error *ff_game_parse(const char *text, ff_game *game);
/* The moves in lower case, without passes. Returns `text`. */
char *ff_game_format(const ff_game *game, char text[FF_TRANSCRIPT_TEXT]);
