/* The search of depth 1 or 2 that plays most games. It needs no hash table: the replies scored
 * under the chosen move are kept, and are the next position's first ply for free. */
#pragma once
#include "base/isa.h"
#include "eval/weights.h"

/* A position's moves, each with the static score that it leads to, for the mover. */
typedef struct {
    ff_board board;
    int count;
    uint8_t moves[64];
    int16_t scores[64];
} ff_scored_moves;

/* Returns the best move on `board`, which must have one and all four centre discs. At depth 2,
 * moves whose static score is `margin` or more below the best result so far are not looked into.
 * `kept` starts zeroed and lasts for a game; it saves time and changes no result. */
typedef int ff_lookahead(const ff_weights *weights, ff_board board, int depth, int margin,
                         ff_scored_moves *kept, int *score);
FF_KERNEL_DECLARE(ff_lookahead, ff_lookahead);
