/* A board drawn for people. */
#pragma once
#include "core/game.h"
#include <stdio.h>

/* Draws the position with its legal moves marked, and the disc counts, without an empty line.
 * `colours` asks for a terminal's green board, which also shows the last move. */
void ff_draw_board(FILE *output, const ff_game *game, bool colours);
