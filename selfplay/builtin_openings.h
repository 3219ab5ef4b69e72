/* Our own openings: balanced, distinct under symmetry and in random order, so that any range of
 * them is a fair sample. There is a list for the standard start and one for the Reversi start. */
#pragma once
#include "datasets/openings.h"

/* At least 10,000. */
size_t ff_builtin_opening_count(bool reversi);
ff_game ff_builtin_opening(bool reversi, size_t index);
/* Adds them all. */
FF_CHECKED ff_error *ff_openings_add_builtin(ff_openings *openings, bool reversi);
