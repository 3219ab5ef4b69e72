/* Sets of squares that follow from where the discs lie. */
#pragma once
#include "base/isa.h"
#include "core/board.h"

#define FF_COLUMN_A 0x0101010101010101U
#define FF_COLUMN_H 0x8080808080808080U
#define FF_ROW_1 0x00000000000000ffU
#define FF_ROW_8 0xff00000000000000U

/* The squares that touch any of these. */
FF_INLINE uint64_t ff_neighbours(uint64_t squares) {
    const uint64_t beside = (squares << 1 & ~FF_COLUMN_A) | (squares >> 1 & ~FF_COLUMN_H);
    const uint64_t row = squares | beside;
    return beside | row << 8 | row >> 8;
}

/* Some of the `own` discs that can never be turned. A disc is stable if, along each axis, its line
 * is full or its neighbour is the rim or a stable disc of its own colour. */
FF_INLINE uint64_t ff_stable_discs(uint64_t own, uint64_t other) {
    typedef uint64_t axes __attribute__((vector_size(32))); /* one in each lane */
    const axes step = {1, 8, 7, 9};
    const axes rim = {FF_COLUMN_A | FF_COLUMN_H, FF_ROW_1 | FF_ROW_8, FF_EDGES, FF_EDGES};
    /* Spreads each empty square along its lines, by 1, 2 and 4 steps. What is left is full. */
    axes up = (axes){0} + ~(own | other);
    axes down = up;
    axes from_below =
        ~(axes){FF_COLUMN_A, FF_ROW_1, FF_COLUMN_H | FF_ROW_1, FF_COLUMN_A | FF_ROW_1};
    axes from_above =
        ~(axes){FF_COLUMN_H, FF_ROW_8, FF_COLUMN_A | FF_ROW_8, FF_COLUMN_H | FF_ROW_8};
    for (int round = 0; round < 3; round++) {
        const axes jump = step << round;
        up |= from_below & up << jump;
        down |= from_above & down >> jump;
        from_below &= from_below << jump;
        from_above &= from_above >> jump;
    }
    const axes safe = ~(up | down) | rim;
    uint64_t stable = 0;
    for (;;) {
        const axes held = safe | ((axes){0} + stable) << step | ((axes){0} + stable) >> step;
        const uint64_t grown = own & held[0] & held[1] & held[2] & held[3];
        if (grown == stable) return stable;
        stable = grown;
    }
}
