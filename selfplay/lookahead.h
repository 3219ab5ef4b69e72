/* The shallow search that plays most games. It needs no hash table: the replies scored under the
 * move that is played are kept, and are the next position's first ply for free. */
#pragma once
#include "base/isa.h"
#include "eval/weights.h"

enum { FF_MAX_LOOKAHEAD = 6 };

/* A position's moves, each with the static score that it leads to, for the mover. */
typedef struct {
    ff_board board;
    int count;
    uint8_t moves[64];
    int16_t scores[64];
} ff_scored_moves;

typedef struct {
    int depth;
    int margin; /* moves whose static score is this far below the best so far are not looked into */
    int played; /* a move that will be played even if it is not the best, or FF_NO_MOVE */
} ff_lookahead_request;

typedef struct {
    int move, score;  /* the best */
    int played_score; /* of the request's move, if it has one */
} ff_lookahead_result;

/* The board must have a move and all four centre discs. `kept` starts zeroed and lasts for a game;
 * it only saves time. */
typedef struct {
    /* Makes `kept` the moves of this board. */
    void (*score_moves)(const ff_weights *weights, ff_board board, ff_scored_moves *kept);
    ff_lookahead_result (*search)(const ff_weights *weights, ff_board board,
                                  ff_lookahead_request request, ff_scored_moves *kept);
} ff_lookahead_kernel;

FF_KERNEL_DECLARE(const ff_lookahead_kernel, ff_lookahead);
