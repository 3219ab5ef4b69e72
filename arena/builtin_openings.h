/* Our own openings: balanced, distinct under symmetry and in random order, so that any range of
 * them is a fair sample. There is a list for the standard start and one for the Reversi start. */
#pragma once
#include "core/game.h"

/* At least 10,000. */
size_t ff_builtin_opening_count(bool reversi);
ff_game ff_builtin_opening(bool reversi, size_t index);
