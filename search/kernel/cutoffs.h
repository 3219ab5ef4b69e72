/* Sure ways to answer a null window without searching the moves. Each returns whether it did. */
#pragma once
#include "search/kernel/blend.h"
#include "search/kernel/stability.h"

FF_INLINE bool table_cutoff(ff_entry entry, ff_query query, int *score) {
    if (!ff_entry_answers(entry, query.depth, query.confidence)) return false;
    *score = ff_entry_lower(entry);
    if (*score >= query.beta) return true;
    *score = ff_entry_upper(entry);
    return *score <= query.alpha;
}

FF_INLINE bool stability_cutoff(const position *at, ff_query query, int *score) {
    if (!is_to_end(at, query)) return false;
    *score =
        FF_DISC * stability_bound(at->board, at->empties, ff_final_floor(query.alpha) / FF_DISC);
    return *score <= query.alpha;
}

/* Looks in the table for a move that is already known to cut off. */
static bool transposition_cutoff(const ff_worker *worker, const position *at, ff_query query,
                                 uint64_t moves, int *score) {
    enum { ABOVE_SOLVER = 2 }; /* the children must be in the table */
    const int least = is_to_end(at, query) ? solver_empties(worker, query) + ABOVE_SOLVER
                                           : worker->parameters.transposition_depth;
    if (query.depth < least) return false;
    /* The table has what their moves scored, before the blend. */
    if (may_prune(worker, query) &&
        static_share(&worker->parameters, at->empties - 1, query.depth - 1))
        return false;
    const ff_table *table = &worker->search->table;
    ff_place places[FF_MAX_MOVES];
    int count = 0;
    for (; moves; moves &= moves - 1) {
        places[count] = ff_hash_place(table, after_move(at->board, first_of(moves)));
        __builtin_prefetch(places[count++].bucket);
    }
    for (int i = 0; i < count; i++) {
        const ff_entry entry = ff_hash_find(table, places[i]);
        *score = -ff_entry_upper(entry);
        if (*score >= query.beta && ff_entry_answers(entry, query.depth - 1, query.confidence))
            return true;
    }
    return false;
}
