/* The score of a selective search at depth 1: the best move's, drawn towards the position's own
 * static score. Each of the two is an estimate with noise of its own, so a blend errs less than
 * either. It also agrees with the static score more often, which makes ProbCut's cuts come sooner.
 */
#pragma once
#include "search/kernel/probcut.h"

typedef struct {
    int anchor; /* what the static score expects of depth 1 */
    int kept;   /* the best move's share, in percent */
} blend;

FF_INLINE bool is_blended(const ff_worker *worker, const position *at, ff_query query) {
    return query.depth == 1 && may_prune(worker, query) && !is_to_end(at, query) &&
           worker->parameters.static_blend;
}

/* `moves` are the position's, and not none. */
FF_INLINE blend blend_at(ff_worker *worker, const position *at, uint64_t moves) {
    const int drift = ff_error_drift(&worker->search->errors, at->empties, 0, 1);
    return (blend){.anchor = assess(worker, at, moves).score + drift,
                   .kept = PERCENT - worker->parameters.static_blend};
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
