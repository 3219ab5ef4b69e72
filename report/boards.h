/* Pictures of what an evaluator has learned. They come from changing discs in sample positions and
 * watching the score, so they suit any model and pattern set. */
#pragma once
#include "eval/weights.h"
#include <stdio.h>

/* Two cards: the value of each square by phase, and the best and worst edges. */
void ff_draw_boards(FILE *page, const ff_weights *weights);
