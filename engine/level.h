/* Playing levels: one number for the depth, the exact endgame and the pruning. */
#pragma once
#include "search/player.h"

/* Looks `level` moves ahead, solves endgames of a similar cost, and prunes beyond level 10.
 * From 60 on, only the time or the nodes limit the search. */
void ff_set_level(ff_search_player_settings *settings, int level);
