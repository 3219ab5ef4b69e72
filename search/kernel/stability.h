/* Discs that can never be turned, and the bound that they put on the result. */
#pragma once
#include "core/moves.h"
#include "core/regions.h"
#include "search/state.h"

/* An upper bound in discs on the mover's result; 64 where one below `alpha` is too unlikely. */
FF_INLINE int stability_bound(ff_board board, int empties, int alpha) {
    if (64 - 2 * __builtin_popcountll(board.opponent) + 8 + 2 * empties > alpha) return 64;
    return 64 - 2 * __builtin_popcountll(ff_stable_discs(board.opponent, board.mover));
}
