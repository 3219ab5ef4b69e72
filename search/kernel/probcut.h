/* Multi-ProbCut: takes the word of the static score, or of a shallow search, if it lies far enough
 * outside a null window. The shallow search prunes in the same way. */
#pragma once
#include "search/kernel/blend.h"

/* How a position's static score stands to a null window. All are in score units. */
typedef struct {
    const ff_outlook *outlook;
    int low, high;  /* the two answers */
    int lead;       /* of the score that is expected, over their middle */
    float per_disc; /* the margin for each disc of deviation */
} standing;

/* What the position's deviations are, over the usual ones of its phase. */
FF_INLINE float deviation_factor(const ff_worker *worker, assessment seen) {
    const float least = 0.4F;
    const ff_search_parameters *tuned = &worker->parameters;
    const int percent = worker->readout ? tuned->probcut_volatility : tuned->probcut_tension;
    const float factor =
        1 + (float)(percent * seen.volatility) * (1.0F / (PERCENT * VOLATILITY_STEPS));
    return factor > least ? factor : least;
}

FF_INLINE standing standing_of(const ff_worker *worker, int empties, ff_query query,
                               assessment seen) {
    const ff_search_parameters *tuned = &worker->parameters;
    const bool to_end = query.depth == empties;
    standing now = {.outlook = ff_outlook_of(&worker->search->outlooks, empties, query.depth)};
    /* At the end the question is between two neighbouring results. */
    now.low = to_end ? ff_final_floor(query.alpha) : query.alpha;
    now.high = to_end ? now.low + FF_SCORE_STEP : query.beta;
    now.lead = seen.score + now.outlook->static_drift - (now.low + now.high) / 2;
    /* A position's best move is more often far better than it looks than far worse. */
    const int skew = now.lead > 0 ? -tuned->probcut_skew : tuned->probcut_skew;
    const int share = to_end ? worker->search->endgame_margins[query.confidence] * PERCENT
                             : tuned->probcut_margin * (PERCENT + skew);
    now.per_disc =
        (float)share * ((float)FF_DISC / (PERCENT * PERCENT)) * deviation_factor(worker, seen);
    return now;
}

/* Scores saturate, so near their ends a margin must be narrower. */
FF_INLINE int within_room(standing now, int margin) {
    return ff_min(margin, ff_max((FF_MAX_SCORE - abs(now.low)) / 2, FF_DISC));
}

/* Returns whether the static score answers the query. Most nodes end here. */
FF_INLINE bool static_cutoff(const ff_worker *worker, int empties, ff_query query, assessment seen,
                             int *score) {
    const standing now = standing_of(worker, empties, query, seen);
    /* A blend strays from the static score only by the moves' share. */
    const int kept = moves_share(worker, empties, query, seen);
    int margin =
        1 + (int)(now.per_disc * now.outlook->static_deviation * ((float)kept * (1.0F / PERCENT)));
    if (!now.outlook->probe_depth) margin = within_room(now, margin);
    *score = now.lead > 0 ? now.high : now.low;
    return abs(now.lead) >= margin;
}

/* Returns whether a shallow search answers the query. */
FF_INLINE bool probe_cutoff(ff_worker *worker, const position *at, ff_query query, assessment seen,
                            int *score) {
    const standing now = standing_of(worker, at->empties, query, seen);
    if (!now.outlook->probe_depth) return false;
    const int margin = within_room(now, 1 + (int)(now.per_disc * now.outlook->probe_deviation));
    /* The static score says on which side, if any, a probe is worth trying. */
    if (abs(now.lead) * PERCENT < margin * worker->parameters.probcut_gate) return false;
    const bool above = now.lead > 0;
    const int bar =
        (now.low + now.high) / 2 + (above ? margin : -margin) - now.outlook->probe_drift;
    const ff_query probe = null_window(now.outlook->probe_depth, FF_BOLD, bar);
    *score = above ? now.high : now.low;
    return (search_node(worker, at, probe, NULL) >= bar) == above;
}
