/* Playing other moves than the best, at a known cost. */
#pragma once
#include "base/random.h"
#include "engine/any_search.h"

/* A random one of the moves that score at most `loss` less than `best`, at its depth. It is `best`
 * itself once the game is solved, or if the limits run out. The work of `best` is added in. */
ff_search_result ff_vary_move(const ff_any_search *search, ff_board board, ff_search_result best,
                              const ff_search_limits *limits, int loss, ff_random *random);
