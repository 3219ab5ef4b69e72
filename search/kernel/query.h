/* What the parts of a node's search ask of each other. */
#pragma once
#include "search/kernel/leaves.h"

/* `line`, if any, starts empty. The score means nothing if the worker is cancelled. */
static int search_node(ff_worker *worker, const position *at, ff_query query, ff_line *line);

FF_INLINE bool is_to_end(const position *at, ff_query query) {
    return query.depth == at->empties;
}

FF_INLINE bool may_prune(const ff_worker *worker, ff_query query) {
    return query.confidence != FF_CERTAIN && worker->weights;
}

FF_INLINE bool is_wide(ff_query query) {
    return query.beta - query.alpha > 1;
}

/* Asks only whether the score reaches `bar`. */
FF_INLINE ff_query null_window(int depth, int confidence, int bar) {
    return (ff_query){.depth = depth, .confidence = confidence, .alpha = bar - 1, .beta = bar};
}

/* The same question to the opponent, this many plies later. */
FF_INLINE ff_query reply_to(ff_query query, int plies) {
    return (ff_query){.depth = query.depth - plies,
                      .confidence = query.confidence,
                      .alpha = -query.beta,
                      .beta = -query.alpha};
}

/* The most empties that are left to kernel/solver.h. It cannot prune, so a selective search goes on
 * for longer without it. */
FF_INLINE int solver_empties(const ff_worker *worker, ff_query query) {
    const ff_search_parameters *tuned = &worker->parameters;
    return query.confidence == FF_CERTAIN ? tuned->solver_empties : tuned->solver_selective;
}
