/* Discs that can never be turned, and the bound that they put on the result. */
#pragma once
#include "core/moves.h"
#include "search/state.h"

#define FF_CORNERS 0x8100000000000081U

typedef uint64_t axes __attribute__((vector_size(32))); /* steps of 1, 8, 7 and 9 */

/* Some of the opponent's stable discs. A disc is stable if, along each axis, its line is full or
 * its neighbour is the rim or a stable disc of its own colour. */
FF_INLINE uint64_t opponent_stable_discs(ff_board board) {
    const uint64_t a = 0x0101010101010101U, h = a << 7, first = 0xff, last = first << 56;
    const axes rim = {a | h, first | last, a | h | first | last, a | h | first | last};
    const axes step = {1, 8, 7, 9};
    axes up = (axes){0} + ~(board.mover | board.opponent), down = up;
    axes from_below = ~(axes){a, first, h | first, a | first};
    axes from_above = ~(axes){h, last, a | last, h | last};
    for (int round = 0; round < 3; round++) {
        const axes jump = step << round;
        up |= from_below & up << jump, down |= from_above & down >> jump;
        from_below &= from_below << jump, from_above &= from_above >> jump;
    }
    const axes safe = ~(up | down) | rim;
    uint64_t stable = 0;
    for (;;) {
        const axes held = safe | ((axes){0} + stable) << step | ((axes){0} + stable) >> step;
        const uint64_t grown = board.opponent & held[0] & held[1] & held[2] & held[3];
        if (grown == stable) return stable;
        stable = grown;
    }
}

/* An upper bound in discs on the mover's result; 64 where one below `alpha` is too unlikely. */
FF_INLINE int stability_bound(ff_board board, int empties, int alpha) {
    if (64 - 2 * __builtin_popcountll(board.opponent) + 8 + 2 * empties > alpha) return 64;
    return 64 - 2 * __builtin_popcountll(opponent_stable_discs(board));
}
