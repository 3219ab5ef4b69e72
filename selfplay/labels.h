/* The labels of a finished game: each search score, blended with the label of the next position. */
#pragma once
#include "selfplay/game.h"

/* Sets each row's label and result. Where nothing is known, the label is NaN. With `scoreless`, no
 * score was to be expected, and the label is then the game's result. */
void ff_label_game(ff_selfplay_game *game, const ff_selfplay_settings *settings, bool scoreless);
