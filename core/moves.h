/* Move generation for hot loops, in the instruction set of the file that includes it.
 * These know nothing of the Reversi start's placing moves.
 *
 *     ff_moves(board)          the squares the mover may play
 *     ff_flips(board, square)  the discs that a move on this empty square turns: none if illegal */
#pragma once
#include "base/isa.h"
#include "core/board.h"

#define FF_INNER_COLUMNS 0x7e7e7e7e7e7e7e7eU

/* The squares seen from one square in steps of 1, 8, 7 and 9, towards higher and lower bits. */
typedef struct {
    _Alignas(64) uint64_t up[4];
    uint64_t down[4];
} ff_rays;

extern __attribute__((visibility("hidden"))) const ff_rays ff_rays_from[64];
/* [place][the mover's discs]: how many discs a move turns along an otherwise full line. */
extern __attribute__((visibility("hidden"))) const uint8_t ff_line_flips[8][256];

#ifdef __AVX2__
#include "core/moves_avx.h"
#else
#include "core/moves_portable.h"
#endif

FF_INLINE uint64_t ff_bit(int square) {
    return (uint64_t)1 << square;
}

/* The position after a move that turns `flips`, seen by the other side. */
FF_INLINE ff_board ff_after(ff_board board, int square, uint64_t flips) {
    return (ff_board){.mover = board.opponent ^ flips,
                      .opponent = board.mover ^ flips ^ ff_bit(square)};
}

/* How many discs the owner of `discs` turns by playing the only empty square. */
FF_INLINE int ff_last_flip_count(uint64_t discs, int square) {
    /* Multiplying by these gathers a line's squares in the top byte. */
    const uint64_t column_a = 0x0101010101010101U, column_to_row = 0x0102040810204080U;
    const ff_rays *rays = &ff_rays_from[square];
    const int column = square & 7, row = square >> 3;
    const uint8_t in_row = (uint8_t)(discs >> 8 * row);
    const uint8_t in_column = (discs >> column & column_a) * column_to_row >> 56;
    const uint8_t in_rising = (discs & (rays->up[2] | rays->down[2])) * column_a >> 56;
    const uint8_t in_falling = (discs & (rays->up[3] | rays->down[3])) * column_a >> 56;
    const uint8_t *across = ff_line_flips[column];
    return across[in_row] + ff_line_flips[row][in_column] + across[in_rising] + across[in_falling];
}
