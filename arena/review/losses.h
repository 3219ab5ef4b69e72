/* What each player's moves have cost it, by phase, and its worst moves. Pure functions. */
#pragma once
#include "arena/stats/tally.h"
#include "engine/review.h"

/* Phase 0 has more than 50 empties, phase 1 has 41 to 50, and so on down to 10 or fewer. */
enum { FF_LOSS_PHASES = 6, FF_EMPTIES_PER_LOSS_PHASE = 10, FF_MAX_WORST_MOVES = 1000 };

typedef struct {
    ff_board board;
    int64_t game; /* from 1 */
    ff_move_review review;
} ff_judged_move;

/* In score units. */
typedef struct {
    int64_t moves, mistakes, lost;
} ff_phase_loss;

/* All zero but for `worst_wanted` is empty. */
typedef struct {
    int64_t pairs;
    ff_phase_loss phases[FF_LOSS_PHASES];
    /* Over the pairs, in discs a game: what it lost beyond what its opponent did. */
    double excess_sum[FF_LOSS_PHASES], excess_squares[FF_LOSS_PHASES];
    int worst_wanted, worst_count;
    ff_judged_move worst[FF_MAX_WORST_MOVES + 1]; /* the costliest first, each position once */
} ff_losses;

/* The moves that one player chose in the two games of a pair. */
typedef struct {
    int player, count;
    ff_judged_move moves[2 * FF_SQUARES];
} ff_judged_moves;

void ff_losses_add_pair(ff_losses *losses, const ff_judged_moves *own,
                        const ff_judged_moves *opponent);
ff_estimate ff_losses_excess(const ff_losses *losses, int phase);
/* Of the phases in which it clearly lost more than its opponents, the worst; or -1. */
int ff_losses_weakest_phase(const ff_losses *losses);
