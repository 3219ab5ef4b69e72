/* The game and moves as NBoard sends them: GGF, of which the clocks matter too. */
#pragma once
#include "core/game.h"
#include "search/game_clock.h"

/* Reads one GGF game. Each colour's clock is left as it stands after the moves. */
FF_CHECKED ff_error *ff_nboard_game_parse(const char *text, ff_game *game, ff_game_clock clocks[2]);
/* Plays "square[/eval[/seconds]]" and charges the mover's clock, with `seconds` if the text gives
 * none. On failure nothing changes. */
FF_CHECKED ff_error *ff_nboard_game_move(const char *text, double seconds, ff_game *game,
                                         ff_game_clock clocks[2]);
