/* The order of moves in a search to the end. Most of its nodes are won or lost by many discs, so
 * the move to find is not the best one, but the one that proves enough in the fewest nodes. */
#pragma once
#include "search/kernel/ordering.h"

enum {
    NO_LOOK = -1,             /* as a depth: not even the evaluator is asked */
    STATIC_LOOK_EMPTIES = 14, /* with more, shallow searches begin to pay */
    UNEVALUATED_EMPTIES = 9   /* a tree so small is searched sooner than its moves are evaluated */
};

/* Whether every move will probably fail, so that their order is not worth much. */
FF_INLINE bool looks_hopeless(ff_worker *worker, const position *at, ff_query query) {
    assessment known;
    return !is_wide(query) && cache_find(cache_place_of(worker, at->board), &known) &&
           known.score < query.alpha - worker->parameters.order_hopeless * FF_DISC;
}

/* The move's score after a reply searched to `depth`, as far as it matters to a node with this
 * window: from `order_below` discs under it to `solve_above` over it. */
static int look(ff_worker *worker, const position *at, ff_query query, int square, int depth) {
    const int low = ff_max(query.alpha - worker->parameters.order_below * FF_DISC, -FF_INFINITE);
    const int high = ff_min(query.beta + worker->parameters.solve_above * FF_DISC, FF_INFINITE);
    position next;
    position_play(worker, &next, at, square, ff_flips(at->board, square));
    const ff_query shallow = {.depth = depth, .confidence = FF_BOLD, .alpha = -high, .beta = -low};
    return -search_node(worker, &next, shallow, NULL);
}

FF_INLINE int endgame_look_depth(ff_worker *worker, const position *at, ff_query query) {
    const ff_search_parameters *tuned = &worker->parameters;
    /* ProbCut would evaluate most of the children anyway, and a best line is worth more care. */
    const bool proof = query.confidence == FF_CERTAIN && !is_wide(query);
    if (at->empties <= (proof ? tuned->solve_unevaluated : UNEVALUATED_EMPTIES)) return NO_LOOK;
    if (looks_hopeless(worker, at, query)) return NO_LOOK;
    /* A pruned subtree is smaller, so its order is worth less. */
    const int percent =
        query.confidence == FF_CERTAIN ? tuned->solve_look : tuned->solve_look_selective;
    return ff_max(at->empties - STATIC_LOOK_EMPTIES, 0) * percent / PERCENT;
}

/* How small the move's subtree promises to be. */
FF_INLINE int cheapness(const ff_worker *worker, const position *at, ff_query query, int square) {
    const ff_search_parameters *tuned = &worker->parameters;
    const ff_board next = after_move(at->board, square);
    if (wipes_out(at, next)) return WIPE_OUT;
    const uint64_t replies = ff_moves(next);
    const int weight =
        query.confidence == FF_CERTAIN ? tuned->solve_merit : tuned->solve_merit_selective;
    return weight * proof_merit(next, replies, square);
}

/* The moves whose priority is within `reach` of the highest. */
FF_INLINE uint64_t contenders(uint64_t moves, const int *priorities, int reach) {
    int top = -WIPE_OUT;
    for (uint64_t left = moves; left; left &= left - 1)
        top = ff_max(top, priorities[first_of(left)]);
    for (uint64_t left = moves; left; left &= left - 1)
        if (priorities[first_of(left)] < top - reach) moves ^= ff_bit(first_of(left));
    return moves;
}

/* The first discs over the window count most, since they make a cut-off likely. */
FF_INLINE int worth_of_score(const ff_worker *worker, ff_query query, int score) {
    enum { HALF_SAFE = 8 * FF_DISC };
    const int lead = score - query.alpha;
    return score + worker->parameters.solve_safety * FF_DISC * lead / (abs(lead) + HALF_SAFE);
}

/* Adds what the evaluator thinks of `moves` to their priorities. Those that are then still near the
 * top get a shallow search too, unless `depth` is 0. */
FF_INLINE void add_scores(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                          int depth, int *priorities) {
    const ff_search_parameters *tuned = &worker->parameters;
    scored_move scored[FF_MAX_MOVES];
    int sums[FF_SQUARES];
    const int count = announce_moves(worker, at, moves, scored);
    score_in_turn(worker, at, scored, count, FF_INFINITE);
    for (int i = 0; i < count; i++)
        sums[scored[i].square] = priorities[scored[i].square] + scored[i].score;
    const uint64_t searched =
        depth ? contenders(moves, sums, tuned->solve_search_reach * FF_DISC) : 0;
    for (int i = 0; i < count; i++) {
        const int square = scored[i].square;
        int score = scored[i].score;
        if (has(searched, square)) {
            /* The static score still says something: how many lines are as good. */
            const int deeper = look(worker, at, query, square, depth);
            score += (deeper - score) * tuned->solve_trust / PERCENT;
        }
        priorities[square] += worth_of_score(worker, query, score);
    }
}

/* Fills `ranks`, and returns their number. */
static int rank_endgame_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                              int *ranks) {
    enum { DISCS_PER_EMPTY = 2 }; /* a larger subtree justifies more evaluations */
    int priorities[FF_SQUARES];
    for (uint64_t left = moves; left; left &= left - 1)
        priorities[first_of(left)] = cheapness(worker, at, query, first_of(left));

    const int depth = may_look(worker, moves) ? endgame_look_depth(worker, at, query) : NO_LOOK;
    uint64_t evaluated = moves;
    if (depth != NO_LOOK && !is_wide(query)) {
        const int reach =
            worker->parameters.solve_reach + DISCS_PER_EMPTY * (at->empties - STATIC_LOOK_EMPTIES);
        evaluated = contenders(moves, priorities, ff_max(reach, 0) * FF_DISC);
    }
    if (depth != NO_LOOK && evaluated & (evaluated - 1))
        add_scores(worker, at, query, evaluated, depth, priorities);

    int count = 0;
    for (; moves; moves &= moves - 1) {
        const int square = first_of(moves);
        const int demotion = has(evaluated, square) ? 0 : 2 * FF_INFINITE;
        ranks[count++] = rank_of(priorities[square] - demotion, square);
    }
    return count;
}
