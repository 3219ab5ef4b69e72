/* How far scores lie from labels, in all and by phase of the game. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "eval/weights.h"

/* Phase 0 has more than 50 empties, phase 1 has 41 to 50, and so on down to 10 or fewer. */
enum { FF_PHASES = 6, FF_PHASE_PLIES = 10 };

static inline int ff_phase(ff_board board) {
    const int phase = ff_ply(board) / FF_PHASE_PLIES;
    return phase < FF_PHASES ? phase : FF_PHASES - 1;
}

/* The phase's range of empties, such as "50-41". */
const char *ff_phase_name(int phase);

/* Sums of score - label, in discs. A score beyond a wipe-out counts as one. */
typedef struct {
    uint64_t positions;
    double sum, absolute, squared;
} ff_score_error;

/* Each is 0 without positions. */
double ff_score_error_mae(const ff_score_error *errors);
double ff_score_error_rmse(const ff_score_error *errors);
double ff_score_error_bias(const ff_score_error *errors);

/* All zero is empty. */
typedef struct {
    ff_score_error all, phases[FF_PHASES];
} ff_assessment;

/* The static score less the label, in discs. A forced pass is played first, and a finished game
 * scores its result. */
double ff_static_miss(const ff_weights *weights, const ff_position *row);
/* Adds those of all the rows to `total`. The sums do not depend on `threads`. */
FF_CHECKED ff_error *ff_assess(const ff_weights *weights, const ff_position *rows, size_t count,
                               int threads, ff_assessment *total);

/* Any other source of scores, in units of FF_DISC. It is called from threads 0 .. threads - 1. */
typedef struct {
    ff_error *(*score)(const void *context, int thread, ff_board board, int *score);
    const void *context;
} ff_scorer;

/* As ff_assess. Reports how many positions `total` has come to, and stops when asked. */
FF_CHECKED ff_error *ff_assess_with(const ff_scorer *scorer, const ff_position *rows, size_t count,
                                    int threads, const ff_progress *progress, ff_assessment *total);
