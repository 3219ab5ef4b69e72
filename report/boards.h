/* Pictures of boards. */
#pragma once
#include "core/game.h"
#include "eval/weights.h"
#include <stdio.h>

/* Two cards on what an evaluator has learned: the value of each square by phase, and the best and
 * worst edges. They come from changing discs in sample positions and watching the score, so they
 * suit any model. */
void ff_draw_boards(FILE *page, const ff_weights *weights);
/* The game's position, with a red mark on the square `played` and a blue one on `best`. */
void ff_draw_position(FILE *page, const ff_game *game, int played, int best);
