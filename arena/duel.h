/* A quick match between two evaluators in memory, at a fixed depth, on our own openings. */
#pragma once
#include "arena/stats/tally.h"
#include "base/progress.h"
#include "eval/weights.h"
#include "selfplay/builtin_openings.h"

typedef struct {
    int depth;      /* at least 1; no ProbCut */
    int adjudicate; /* a game ends by an exact solve at this many empties */
    bool reversi;
    /* Pair k plays opening k modulo ff_builtin_opening_count(reversi), with both colours. */
    uint64_t first_pair, pairs;
    int threads;
} ff_duel_settings;

/* Sets `out` to the results of `a`; NULL weights score 0 everywhere. The results do not depend on
 * the threads, and those of separate ranges add up (ff_tally_merge) to those of the whole.
 * Of `progress`, only `stop` is used: the duel then fails with FF_INTERRUPTED. */
FF_CHECKED ff_error *ff_duel(const ff_weights *a, const ff_weights *b,
                             const ff_duel_settings *settings, const ff_progress *progress,
                             ff_tally *out);
