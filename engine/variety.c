#include "engine/variety.h"
#include "base/clock.h"
#include "core/moves.h"
#include "engine/allowance.h"

/* Most moves are far worse, which a search this much shallower shows at little cost. */
enum { GLANCE_PLIES = 4, GLANCE_MARGIN = 3 * FF_DISC };

typedef struct {
    const ff_any_search *search;
    ff_board board;
    ff_allowance allowance;
} variation;

/* False if the limits ran out before this depth was finished. */
static bool score_move(variation *job, int move, int depth, ff_search_result *result) {
    ff_search_limits step = {
        .depth = depth, .selective = job->allowance.limits->selective, .excluded = ~ff_bit(move)};
    if (!ff_allowance_share(&job->allowance, &step)) return false;
    *result = ff_any_search_run(job->search, job->board, &step);
    job->allowance.nodes += result->nodes;
    return result->exact || result->depth >= depth;
}

/* Goes through the moves in a random order, up to the first that is good enough. */
static ff_search_result first_good_move(variation *job, ff_search_result best, int least,
                                        ff_random *random) {
    uint64_t untried = ff_board_moves(job->board);
    for (int move = 0; (move = ff_random_bit(random, untried)) != best.move;) {
        untried &= ~ff_bit(move);
        ff_search_result other;
        if (best.depth > GLANCE_PLIES) {
            if (!score_move(job, move, best.depth - GLANCE_PLIES, &other)) break;
            if (other.score < least - GLANCE_MARGIN) continue;
        }
        if (!score_move(job, move, best.depth, &other)) break;
        if (other.score >= least) return other;
    }
    return best;
}

ff_search_result ff_vary_move(const ff_any_search *search, ff_board board, ff_search_result best,
                              const ff_search_limits *limits, int loss, ff_random *random) {
    if (best.exact || best.move >= FF_PASS || best.depth < 1) return best;
    ff_search_limits whole = *limits;
    if (whole.aim_seconds > 0) whole.seconds = whole.aim_seconds;
    variation job = {
        .search = search, .board = board, .allowance = {.limits = &whole, .began = ff_now()}};
    ff_search_result chosen = first_good_move(&job, best, best.score - loss, random);
    chosen.nodes = best.nodes + job.allowance.nodes;
    chosen.seconds = best.seconds + (ff_now() - job.allowance.began);
    return chosen;
}
