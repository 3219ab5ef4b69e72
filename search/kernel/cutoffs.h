/* Ways to answer a null window without searching the moves. Each returns whether it did. */
#pragma once
#include "search/kernel/ordering.h"
#include <stdlib.h>

FF_INLINE bool table_cutoff(ff_entry entry, ff_query query, int *score) {
    if (!ff_entry_answers(entry, query.depth, query.confidence)) return false;
    *score = ff_entry_lower(entry);
    if (*score >= query.beta) return true;
    *score = ff_entry_upper(entry);
    return *score <= query.alpha;
}

FF_INLINE bool stability_cutoff(const position *at, ff_query query, int *score) {
    if (query.depth < at->empties) return false;
    *score =
        FF_DISC * stability_bound(at->board, at->empties, ff_final_floor(query.alpha) / FF_DISC);
    return *score <= query.alpha;
}

/* Looks in the table for a move that is already known to cut off. */
static bool transposition_cutoff(const ff_worker *worker, const position *at, ff_query query,
                                 uint64_t moves, int *score) {
    if (query.depth < (query.depth == at->empties ? SOLVER_EMPTIES + 2 : 4)) return false;
    const ff_table *table = &worker->search->table;
    ff_place places[FF_MAX_MOVES];
    int count = 0;
    for (; moves; moves &= moves - 1, count++) {
        const int square = __builtin_ctzll(moves);
        places[count] =
            ff_hash_place(table, ff_after(at->board, square, ff_flips(at->board, square)));
        __builtin_prefetch(places[count].bucket);
    }
    for (int i = 0; i < count; i++) {
        const ff_entry entry = ff_hash_find(table, places[i]);
        *score = -ff_entry_upper(entry);
        if (*score >= query.beta && ff_entry_answers(entry, query.depth - 1, query.confidence))
            return true;
    }
    return false;
}

/* The depth of the search that predicts this one. It has the same parity, because scores lean
 * towards the side that moved last. Nodes come here with a depth of 2, or 13 to the end, or more.
 */
FF_INLINE int probe_depth(const position *at, ff_query query) {
    const int depth = query.depth, spanned = depth == at->empties ? depth - 8 : depth;
    return spanned / 4 * 2 + depth % 2;
}

/* Multi-ProbCut: takes a shallow search's word if it is far enough outside the window. The static
 * score says on which side, if any, that is worth trying. */
static bool probable_cutoff(ff_worker *worker, const position *at, ff_query query, int *score) {
    const ff_search_parameters *tuned = &worker->search->parameters;
    const int margins[FF_CERTAIN] = {tuned->probcut_margin, tuned->probcut_careful,
                                     tuned->probcut_cautious};
    if (query.confidence == FF_CERTAIN || !worker->weights) return false;
    const int depth = probe_depth(at, query);
    const bool to_end = query.depth == at->empties;
    const int low = to_end ? ff_final_floor(query.alpha) : query.alpha;
    const int high = to_end ? low + FF_SCORE_STEP : query.beta, middle = (low + high) / 2;
    const float error = ff_error_between(&worker->search->errors, at->empties, depth, query.depth);
    const int room = ff_max((FF_MAX_SCORE - abs(middle)) / 2, FF_DISC); /* scores saturate */
    const int margin =
        ff_min(1 + (int)(FF_DISC * ((float)margins[query.confidence] / 100) * error), room);
    const int lead = static_score(worker, at) - middle;
    if (abs(lead) < margin / 2) return false;
    const int bar = lead > 0 ? middle + margin : middle - margin;
    const bool above =
        search_node(worker, at, (ff_query){depth, query.confidence, bar - 1, bar}, NULL) >= bar;
    *score = above ? high : low;
    return above == (lead > 0);
}
