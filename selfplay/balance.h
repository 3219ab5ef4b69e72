/* Making balanced openings. */
#pragma once
#include "base/progress.h"
#include "datasets/openings.h"
#include "eval/weights.h"

typedef struct {
    size_t count;
    int plies;     /* after the centre is filled */
    int depth;     /* of the search that judges them */
    double margin; /* in discs: the most that either side may lead by */
    bool reversi;
    uint64_t seed;
    int threads;
} ff_balance_settings;

/* Fills the empty `out` with random openings that `judge` finds nearly even. They do not depend on
 * the threads. Fails if there are not enough of them. */
FF_CHECKED ff_error *ff_openings_generate(const ff_weights *judge,
                                          const ff_balance_settings *settings,
                                          const ff_progress *progress, ff_openings *out);
