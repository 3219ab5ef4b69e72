/* A node's moves, and how good they look without the evaluator. `next` is the position after a
 * move, and `replies` are its legal moves. */
#pragma once
#include "search/kernel/squares.h"

/* A rank is a priority above a square, so that ranks never tie. */
FF_INLINE int rank_of(int priority, int square) {
    return priority * FF_SQUARES + square;
}

FF_INLINE int square_of(int rank) {
    return rank & (FF_SQUARES - 1);
}

/* Removes the highest of `count` ranks, and returns it. */
FF_INLINE int take_best(int *ranks, int count) {
    int best = ranks[count - 1];
    for (int i = 0; i < count - 1; i++) {
        const int rank = ranks[i];
        ranks[i] = ff_min(rank, best);
        best = ff_max(rank, best);
    }
    return best;
}

/* A table of all squares, from the values of a corner, of the C, A, B and X squares, of the rest
 * of the second ring, and of the middle. */
// clang-format off
#define BY_SQUARE(corner, c, a, b, x, ring, middle) {                                              \
    corner, c,    a,      b,      b,      a,      c,    corner,                                    \
    c,      x,    ring,   ring,   ring,   ring,   x,    c,                                         \
    a,      ring, middle, middle, middle, middle, ring, a,                                         \
    b,      ring, middle, middle, middle, middle, ring, b,                                         \
    b,      ring, middle, middle, middle, middle, ring, b,                                         \
    a,      ring, middle, middle, middle, middle, ring, a,                                         \
    c,      x,    ring,   ring,   ring,   ring,   x,    c,                                         \
    corner, c,    a,      b,      b,      a,      c,    corner}
// clang-format on

/* A move is good if it leaves few replies, now and later, or fills a hole. */
FF_INLINE int mobility_merit(ff_board next, uint64_t replies, int square) {
    enum { REPLY = 16, CORNER_REPLY = 32, POTENTIAL_REPLY = 4, HOLE = 8, FRONTIER_DISC = 2 };
    static const int8_t square_merit[FF_SQUARES] = BY_SQUARE(30, 6, 12, 10, 2, 7, 10);
    const uint64_t empty = empty_squares(next);
    const uint64_t frontier = ff_neighbours(empty);
    int merit = (int)square_merit[square];
    merit -= REPLY * count_of(replies);
    merit -= CORNER_REPLY * count_of(replies & FF_CORNERS);
    merit -= POTENTIAL_REPLY * count_of(ff_neighbours(next.opponent) & empty);
    merit -= FRONTIER_DISC * count_of(next.opponent & frontier);
    return merit + HOLE * !has(frontier, square);
}

/* The next two guess which endgame move proves a cut-off in the fewest nodes. Their weights were
 * fitted to the measured cost of every move, at nodes drawn from solves of self-play positions. */

/* For the solver, where the guess must itself be cheap. */
FF_INLINE int quick_proof_merit(ff_board next, uint64_t replies, int square) {
    enum { CORNER_REPLY = 8, EDGE_REPLY = 4, HOLE_REPLY = 4, FRONTIER_DISC = 1 };
    static const int8_t square_merit[FF_SQUARES] = BY_SQUARE(3, -1, 0, 0, -2, 0, 0);
    /* By their number n: 16 ln(n + 1) + 4.5 n. */
    static const uint8_t reply_cost[FF_SMALL_SOLVE] = {0,  16, 27, 36, 44, 51, 58,
                                                       65, 71, 77, 83, 89, 95, 101};
    const uint64_t frontier = ff_neighbours(empty_squares(next));
    int merit = square_merit[square] - reply_cost[count_of(replies)];
    merit -= CORNER_REPLY * count_of(replies & FF_CORNERS);
    merit -= EDGE_REPLY * count_of(replies & FF_EDGES);
    merit -= HOLE_REPLY * count_of(replies & ~frontier);
    return merit - FRONTIER_DISC * count_of(next.opponent & frontier);
}

/* For nodes above the solver. It also counts the moves that the mover keeps for later. */
FF_INLINE int proof_merit(ff_board next, uint64_t replies, int square) {
    enum {
        CORNER_REPLY = 32,
        EDGE_REPLY = 12,
        HOLE_REPLY = 12,
        POTENTIAL_REPLY = 8,
        FRONTIER_DISC = 6,
        OWN_MOVE = 8,
        OWN_ALONE = 8,
        OWN_HOLE = 24,
        FURTHER_REPLY = 18,
        TABLED_REPLIES = 8
    };
    static const int8_t square_merit[FF_SQUARES] = BY_SQUARE(20, -2, 0, 0, -12, 0, 0);
    /* By their number n: 64 ln(n + 1) + 13 n. */
    static const uint8_t reply_cost[TABLED_REPLIES + 1] = {0, 57, 96, 128, 155, 180, 203, 224, 245};
    const uint64_t empty = empty_squares(next);
    const uint64_t frontier = ff_neighbours(empty);
    const uint64_t own = ff_moves(ff_board_pass(next));
    const int tabled = ff_min(count_of(replies), TABLED_REPLIES);
    int merit = square_merit[square] - reply_cost[tabled];
    merit -= FURTHER_REPLY * (count_of(replies) - tabled);
    merit -= CORNER_REPLY * count_of(replies & FF_CORNERS);
    merit -= EDGE_REPLY * count_of(replies & FF_EDGES);
    merit -= HOLE_REPLY * count_of(replies & ~frontier);
    merit -= POTENTIAL_REPLY * count_of(ff_neighbours(next.opponent) & empty);
    merit -= FRONTIER_DISC * count_of(next.opponent & frontier);
    merit += OWN_MOVE * count_of(own);
    merit += OWN_ALONE * count_of(own & ~replies);
    return merit + OWN_HOLE * count_of(own & ~replies & ~frontier);
}
