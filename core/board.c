#include "core/board.h"
#include "base/mix.h"
#include "core/moves.h"
#include <assert.h>

enum { MIRROR_COLUMNS = 1, MIRROR_ROWS = 2, TRANSPOSE = 4 }; /* the bits of a symmetry */

uint64_t ff_board_moves(ff_board board) {
    if (ff_board_is_placing(board)) return FF_CENTRE & ~(board.mover | board.opponent);
    return ff_moves(board);
}

uint64_t ff_board_flips(ff_board board, int square) {
    return ff_flips(board, square);
}

ff_board ff_board_play(ff_board board, int square) {
    if (square == FF_PASS) return ff_board_pass(board);
    assert(ff_board_is_legal(board, square));
    return ff_after(board, square, ff_flips(board, square));
}

bool ff_board_is_legal(ff_board board, int square) {
    if (square == FF_PASS) return !ff_board_moves(board) && ff_board_moves(ff_board_pass(board));
    return square >= 0 && square < FF_SQUARES && (ff_board_moves(board) >> square & 1);
}

bool ff_board_is_over(ff_board board) {
    return !ff_board_moves(board) && !ff_board_moves(ff_board_pass(board));
}

/* Exchanges the bits of `mask` with those `distance` above them. */
static uint64_t exchange(uint64_t bits, uint64_t mask, int distance) {
    const uint64_t differing = (bits ^ bits >> distance) & mask;
    return bits ^ differing ^ differing << distance;
}

uint64_t ff_transform(uint64_t squares, int symmetry) {
    if (symmetry & TRANSPOSE) {
        squares = exchange(squares, 0x00aa00aa00aa00aaU, 7);
        squares = exchange(squares, 0x0000cccc0000ccccU, 14);
        squares = exchange(squares, 0x00000000f0f0f0f0U, 28);
    }
    if (symmetry & MIRROR_COLUMNS) {
        squares = exchange(squares, 0x5555555555555555U, 1);
        squares = exchange(squares, 0x3333333333333333U, 2);
        squares = exchange(squares, 0x0f0f0f0f0f0f0f0fU, 4);
    }
    return symmetry & MIRROR_ROWS ? __builtin_bswap64(squares) : squares;
}

int ff_transform_square(int square, int symmetry) {
    return square < FF_SQUARES ? __builtin_ctzll(ff_transform(ff_bit(square), symmetry)) : square;
}

ff_board ff_board_transform(ff_board board, int symmetry) {
    return (ff_board){.mover = ff_transform(board.mover, symmetry),
                      .opponent = ff_transform(board.opponent, symmetry)};
}

ff_board ff_board_canonical(ff_board board) {
    ff_board least = board;
    for (int symmetry = 1; symmetry < FF_SYMMETRIES; symmetry++) {
        const ff_board image = ff_board_transform(board, symmetry);
        if (image.mover < least.mover ||
            (image.mover == least.mover && image.opponent < least.opponent))
            least = image;
    }
    return least;
}

uint64_t ff_board_hash(ff_board board) {
    return ff_mix(ff_mix(board.mover + 0x9e3779b97f4a7c15U) ^ board.opponent);
}
