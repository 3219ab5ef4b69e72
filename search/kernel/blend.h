/* The score of a selective search at its last plies: the best move's, drawn towards the position's
 * own static score. Each of the two is an estimate with noise of its own, so a blend errs less than
 * either. It also agrees with the static score more often, which makes ProbCut's cuts come sooner.
 */
#pragma once
#include "search/kernel/probcut.h"

typedef struct {
    int anchor; /* what the static score expects of this depth */
    int kept;   /* the best move's share, in percent */
} blend;

enum { DEEPEST_BLEND = 3, MOST_STATIC_SHARE = 90 };

/* The static score's share, in percent, in a position of the usual volatility. */
FF_INLINE int static_share(const ff_search_parameters *tuned, int depth) {
    return depth == 1 ? tuned->static_blend : tuned->static_blend_deeper;
}

FF_INLINE bool is_blended(const ff_worker *worker, const position *at, ff_query query) {
    return query.depth <= DEEPEST_BLEND && may_prune(worker, query) && !is_to_end(at, query) &&
           static_share(&worker->parameters, query.depth);
}

/* `moves` are the position's, and not none. */
FF_INLINE blend blend_at(ff_worker *worker, const position *at, uint64_t moves, int depth) {
    const ff_search_parameters *tuned = &worker->parameters;
    const assessment seen = assess(worker, at, moves);
    int share = static_share(tuned, depth);
    /* The sharper the position, the less its static score is worth. */
    if (depth == 1 && worker->readout)
        share = ff_within(share - tuned->blend_volatility * seen.volatility / VOLATILITY_STEPS, 0,
                          MOST_STATIC_SHARE);
    return (blend){.anchor =
                       seen.score + ff_error_drift(&worker->search->errors, at->empties, 0, depth),
                   .kept = PERCENT - share};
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
