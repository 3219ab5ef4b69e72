/* The rules. Bit 0 is a1, bit 7 is h1, bit 63 is h8. Pure; safe from any thread.
 * Hot loops use the inline forms in core/moves.h instead. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t mover, opponent; /* never overlap */
} ff_board;

enum { FF_SQUARES = 64, FF_PASS = 64, FF_NO_MOVE = 65, FF_SYMMETRIES = 8 };

#define FF_START ((ff_board){.mover = 0x0000000810000000U, .opponent = 0x0000001008000000U})
/* The older Reversi start is the empty board: while a centre square is empty and no disc lies
 * outside the centre, a move is a disc on an empty centre square, and flips nothing. */
#define FF_REVERSI_START ((ff_board){0})
#define FF_CORNERS 0x8100000000000081U
#define FF_EDGES 0xff818181818181ffU /* the corners too */
#define FF_CENTRE 0x0000001818000000U

static inline bool ff_board_is_placing(ff_board board) {
    const uint64_t discs = board.mover | board.opponent;
    return !(discs & ~FF_CENTRE) && discs != FF_CENTRE;
}

/* Squares the mover may play. Zero means a pass, or the end if the opponent has none either. */
uint64_t ff_board_moves(ff_board board);
/* The discs that a move on this empty square would turn. */
uint64_t ff_board_flips(ff_board board, int square);
/* The position after a legal move or FF_PASS, seen by the other side. */
ff_board ff_board_play(ff_board board, int square);
/* Whether `square`, which may be FF_PASS or out of range, can be played. */
bool ff_board_is_legal(ff_board board, int square);
bool ff_board_is_over(ff_board board);

static inline ff_board ff_board_pass(ff_board board) {
    return (ff_board){.mover = board.opponent, .opponent = board.mover};
}

static inline bool ff_board_equal(ff_board a, ff_board b) {
    return a.mover == b.mover && a.opponent == b.opponent;
}

static inline int ff_board_empties(ff_board board) {
    return FF_SQUARES - __builtin_popcountll(board.mover | board.opponent);
}

/* The mover's margin if the game ends here, with the empties going to the winner. */
static inline int ff_board_final_score(ff_board board) {
    const int lead = __builtin_popcountll(board.mover) - __builtin_popcountll(board.opponent);
    const int empties = ff_board_empties(board);
    if (lead == 0) return 0;
    return lead > 0 ? lead + empties : lead - empties;
}

/* Symmetries 0..7 are I, H, V, R, T, TH, TV, TR: bit 2 transposes, then bit 0 mirrors left to
 * right, then bit 1 mirrors top to bottom. */
uint64_t ff_transform(uint64_t squares, int symmetry);
int ff_transform_square(int square, int symmetry);
ff_board ff_board_transform(ff_board board, int symmetry);
/* The least of a board's eight images. */
ff_board ff_board_canonical(ff_board board);
uint64_t ff_board_hash(ff_board board);
