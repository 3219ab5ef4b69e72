/* The score of a selective search at its last plies: the best move's, drawn towards the position's
 * own static score. Each of the two is an estimate with noise of its own, so a blend errs less than
 * either. It also agrees with the static score more often, which makes ProbCut's cuts come sooner.
 */
#pragma once
#include "search/kernel/query.h"

typedef struct {
    int anchor; /* what the static score expects of this depth */
    int kept;   /* the best move's share, in percent */
} blend;

enum { DEEPEST_BLEND = 3, MOST_STATIC_SHARE = 90 };

/* The static score's share, in percent, in a position of the usual volatility. */
FF_INLINE int static_share(const ff_search_parameters *tuned, int empties, int depth) {
    if (depth > DEEPEST_BLEND || depth == empties) return 0;
    return depth == 1 ? tuned->static_blend : tuned->static_blend_deeper;
}

/* The best move's share, in percent, in a search that may prune. */
FF_INLINE int moves_share(const ff_worker *worker, int empties, ff_query query, assessment seen) {
    const ff_search_parameters *tuned = &worker->parameters;
    const int share = static_share(tuned, empties, query.depth);
    /* The sharper the position, the less its static score is worth. */
    const int slope = query.depth == 1 && share && worker->readout ? tuned->blend_volatility : 0;
    return PERCENT -
           ff_within(share - slope * seen.volatility / VOLATILITY_STEPS, 0, MOST_STATIC_SHARE);
}

FF_INLINE blend blend_at(const ff_worker *worker, int empties, ff_query query, assessment seen) {
    const ff_outlook *outlook = ff_outlook_of(&worker->search->outlooks, empties, query.depth);
    return (blend){.anchor = seen.score + outlook->static_drift,
                   .kept = moves_share(worker, empties, query, seen)};
}

/* What a move must score for the blend to be `score`. */
FF_INLINE int needed_for(blend mix, int score) {
    return mix.anchor + (score - mix.anchor) * PERCENT / mix.kept;
}

/* The question to the moves that answers `query` about the blend. */
FF_INLINE ff_query query_for_moves(blend mix, ff_query query) {
    const int beta = ff_within(needed_for(mix, query.beta), 1 - FF_INFINITE, FF_INFINITE);
    query.alpha =
        is_wide(query) ? ff_within(needed_for(mix, query.alpha), -FF_INFINITE, beta - 1) : beta - 1;
    query.beta = beta;
    return query;
}

/* `best` is the moves' answer to `asked`. Rounding must not turn a bound into a score. */
FF_INLINE int blended_score(blend mix, ff_query query, ff_query asked, int best) {
    const int score = mix.anchor + (best - mix.anchor) * mix.kept / PERCENT;
    if (best >= asked.beta) return ff_max(score, query.beta);
    return best <= asked.alpha ? ff_min(score, query.alpha) : score;
}
