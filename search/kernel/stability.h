/* The bound that discs which can never be turned put on the result. */
#pragma once
#include "search/kernel/squares.h"

/* An upper bound in discs on the mover's result: the greatest result, where a bound as low as
 * `alpha` is too unlikely to look for. */
FF_INLINE int stability_bound(ff_board board, int empties, int alpha) {
    enum { LOOSE_DISCS = 4 }; /* seldom are fewer unstable than these, and one for each empty */
    const int hoped_for = count_of(board.opponent) - LOOSE_DISCS - empties;
    if (FF_SQUARES - 2 * hoped_for > alpha) return FF_SQUARES;
    return FF_SQUARES - 2 * count_of(ff_stable_discs(board.opponent, board.mover));
}
