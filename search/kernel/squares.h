/* Sets of squares that the search cares about. */
#pragma once
#include "core/moves.h"
#include "core/regions.h"
#include "search/state.h"

#define FIRST_QUADRANT 0x000000000f0f0f0fU
#define QUADRANT_ORIGINS 0x0000001100000011U /* a1, e1, a5 and e5 */

FF_INLINE int count_of(uint64_t squares) {
    return __builtin_popcountll(squares);
}

FF_INLINE int first_of(uint64_t squares) {
    return __builtin_ctzll(squares);
}

FF_INLINE int last_of(uint64_t squares) {
    return (FF_SQUARES - 1) ^ __builtin_clzll(squares);
}

FF_INLINE bool has(uint64_t squares, int square) {
    return squares >> square & 1;
}

FF_INLINE uint64_t empty_squares(ff_board board) {
    return ~(board.mover | board.opponent);
}

FF_INLINE uint64_t quadrant_of(int square) {
    enum { E5 = 36 }; /* its bits are those of the upper half of a row and of a column */
    return (uint64_t)FIRST_QUADRANT << (square & E5);
}

/* The quadrants with an odd number of empties, where the mover may hope for the last move. */
FF_INLINE uint64_t odd_quadrants(ff_board board) {
    uint64_t parity = empty_squares(board);
    parity ^= parity >> 1; /* over each half row, ... */
    parity ^= parity >> 2;
    parity ^= parity >> 8; /* ... and then over four of those */
    parity ^= parity >> 16;
    return (parity & QUADRANT_ORIGINS) * FIRST_QUADRANT;
}

/* The position after a legal move. */
FF_INLINE ff_board after_move(ff_board board, int square) {
    return ff_after(board, square, ff_flips(board, square));
}
