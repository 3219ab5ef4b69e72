/* Move generation for hot loops, in the instruction set of the file that includes it.
 * These know nothing of the Reversi start's placing moves. */
#pragma once
#include "base/isa.h"
#include "core/board.h"

#define FF_INNER_COLUMNS 0x7e7e7e7e7e7e7e7eU

FF_INLINE uint64_t ff_moves(ff_board board) {
    static const int steps[4] = {1, 8, 7, 9};
    uint64_t moves = 0;
    for (int d = 0; d < 4; d++) {
        const int s = steps[d];
        const uint64_t run = s == 8 ? board.opponent : board.opponent & FF_INNER_COLUMNS;
        uint64_t up = run & board.mover << s, down = run & board.mover >> s;
        for (int i = 0; i < 5; i++) up |= run & up << s, down |= run & down >> s;
        moves |= up << s | down >> s;
    }
    return moves & ~(board.mover | board.opponent);
}

/* The discs that a move on this empty square turns: none if it is illegal. */
FF_INLINE uint64_t ff_flips(ff_board board, int square) {
    static const int steps[4] = {1, 8, 7, 9};
    const uint64_t disc = (uint64_t)1 << square;
    uint64_t flips = 0;
    for (int d = 0; d < 4; d++) {
        const int s = steps[d];
        const uint64_t run = s == 8 ? board.opponent : board.opponent & FF_INNER_COLUMNS;
        uint64_t up = run & disc << s, down = run & disc >> s;
        for (int i = 0; i < 5; i++) up |= run & up << s, down |= run & down >> s;
        if (up << s & board.mover) flips |= up;
        if (down >> s & board.mover) flips |= down;
    }
    return flips;
}

/* The position after a move that turns `flips`, seen by the other side. */
FF_INLINE ff_board ff_after(ff_board board, int square, uint64_t flips) {
    return (ff_board){board.opponent ^ flips, board.mover ^ flips ^ (uint64_t)1 << square};
}
