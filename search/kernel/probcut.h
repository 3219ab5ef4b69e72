/* Multi-ProbCut: takes the word of the static score, or of a shallow search, if it lies far enough
 * outside a null window. The shallow search prunes in the same way. */
#pragma once
#include "search/kernel/query.h"

FF_INLINE bool may_prune(const ff_worker *worker, ff_query query) {
    return query.confidence != FF_CERTAIN && worker->weights;
}

/* The depth of the search that predicts this one; 0 if there is only the static score. */
FF_INLINE int probe_depth(const ff_search_parameters *tuned, const position *at, ff_query query) {
    enum { LEAST_SAVING = 2, CHEAP_LAST_PLIES = 4 }; /* the solver's need no prediction */
    const int depth = is_to_end(at, query)
                          ? (query.depth - CHEAP_LAST_PLIES) * tuned->endgame_probe / PERCENT
                          : query.depth * tuned->probcut_depth / PERCENT;
    return ff_max(ff_min(depth, query.depth - LEAST_SAVING), 0);
}

/* What the position's deviations are, over the usual ones of its phase. */
FF_INLINE float deviation_factor(const ff_worker *worker, const position *at, uint64_t moves,
                                 assessment seen) {
    const float least = 0.4F;
    const ff_search_parameters *tuned = &worker->parameters;
    float percent = (float)(tuned->probcut_volatility * seen.volatility) / VOLATILITY_STEPS;
    if (!worker->readout) {
        const int tension = ff_tension(at->board, moves, ff_moves(ff_board_pass(at->board)));
        percent = (float)tuned->probcut_tension *
                  ff_tension_volatility(&worker->search->errors, at->empties, tension);
    }
    const float factor = 1 + percent * (1.0F / PERCENT);
    return factor > least ? factor : least;
}

/* The margin in score units, for each disc of deviation. `above` is the side of the window on which
 * the static score lies. */
FF_INLINE float margin_per_disc(const ff_worker *worker, const position *at, ff_query query,
                                bool above) {
    const float per_percent = (float)FF_DISC / PERCENT;
    if (is_to_end(at, query))
        return (float)worker->search->endgame_margins[query.confidence] * per_percent;
    /* A position's best move is more often far better than it looks than far worse. */
    const ff_search_parameters *tuned = &worker->parameters;
    const int share = PERCENT + (above ? -tuned->probcut_skew : tuned->probcut_skew);
    return (float)(tuned->probcut_margin * share) * (per_percent / PERCENT);
}

/* The static score's margin, in percent of the usual one. A probe costs little beside its node and
 * errs less, so the deeper it is, the more is left to it. A selective solve leaves it nearly all:
 * its margins are so narrow that the static score alone would often be wrong. */
FF_INLINE int static_percent(const ff_search_parameters *tuned, const position *at, ff_query query,
                             int probe) {
    if (query.depth == 1) return tuned->probcut_last_ply;
    if (!probe) return PERCENT;
    const int percent = tuned->probcut_static + tuned->probcut_static_step * probe;
    return is_to_end(at, query) ? percent * tuned->endgame_static / PERCENT : percent;
}

/* Returns whether it has answered the query. `moves` are the position's, and not none. */
static bool probable_cutoff(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                            int *score) {
    const ff_search_parameters *tuned = &worker->parameters;
    const ff_error_model *errors = &worker->search->errors;
    /* At the end the question is between two neighbouring results. */
    const int low = is_to_end(at, query) ? ff_final_floor(query.alpha) : query.alpha;
    const int high = is_to_end(at, query) ? low + FF_SCORE_STEP : query.beta;
    const int middle = (low + high) / 2;
    const int room = ff_max((FF_MAX_SCORE - abs(middle)) / 2, FF_DISC); /* scores saturate */
    const assessment seen = assess(worker, at, moves);
    const int depth = probe_depth(tuned, at, query);

    const int lead = seen.score + ff_error_drift(errors, at->empties, 0, query.depth) - middle;
    *score = lead > 0 ? high : low;
    const float per_disc =
        margin_per_disc(worker, at, query, lead > 0) * deviation_factor(worker, at, moves, seen);
    const int usual = (int)(per_disc * ff_error_between(errors, at->empties, 0, query.depth));
    const int static_margin =
        1 + (int)((int64_t)usual * static_percent(tuned, at, query, depth) / PERCENT);
    if (depth == 0) return abs(lead) >= ff_min(static_margin, room);
    if (abs(lead) >= static_margin) return true;

    /* The static score says on which side, if any, a probe is worth trying. */
    const float error = ff_error_between(errors, at->empties, depth, query.depth);
    const int margin = ff_min(1 + (int)(per_disc * error), room);
    if (abs(lead) * PERCENT < margin * tuned->probcut_gate) return false;
    const int bar = middle + (lead > 0 ? margin : -margin) -
                    ff_error_drift(errors, at->empties, depth, query.depth);
    const bool above = search_node(worker, at, null_window(depth, FF_BOLD, bar), NULL) >= bar;
    return above == (lead > 0);
}
