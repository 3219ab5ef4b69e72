#include "engine/analysis.h"
#include "base/clock.h"

enum { DEEPEST_PLAIN = 10, EXACT_LEAD = 8, MOST_EXACT = 30, WHOLE_GAME = 60 };

static int least(int a, int b) {
    return a < b ? a : b;
}

ff_search_limits ff_limits_at_depth(int depth) {
    if (depth >= WHOLE_GAME) return (ff_search_limits){.depth = FF_MAX_DEPTH, .selective = true};
    const int exact = least(depth + least(depth, EXACT_LEAD), MOST_EXACT);
    return (ff_search_limits){
        .depth = depth, .exact_empties = exact, .selective = depth > DEEPEST_PLAIN};
}

/* A ranking in the making. */
typedef struct {
    ff_search *search;
    ff_board board;
    const ff_search_limits *limits;
    int wanted;
    double began;
    uint64_t nodes;
} ranker;

/* Gives `step` what is left of the whole job's time and nodes. False if nothing is. */
static bool share_limits(const ranker *job, ff_search_limits *step) {
    const ff_search_limits *whole = job->limits;
    const double elapsed = ff_now() - job->began;
    if ((whole->seconds > 0 && elapsed >= whole->seconds) ||
        (whole->nodes && job->nodes >= whole->nodes) || (whole->stop && atomic_load(whole->stop)))
        return false;
    step->seconds = whole->seconds > 0 ? whole->seconds - elapsed : 0;
    step->nodes = whole->nodes ? whole->nodes - job->nodes : 0;
    step->stop = whole->stop;
    return true;
}

static void insert(ff_ranking *ranking, const ff_search_result *result) {
    int at = ranking->count++;
    for (; at && ranking->moves[at - 1].score < result->score; at--)
        ranking->moves[at] = ranking->moves[at - 1];
    ranking->moves[at] = *result;
}

/* Ranks at one depth. False if a limit cut it short, which cannot happen to the `first`. */
static bool rank_at(ranker *job, int depth, bool first, ff_ranking *out) {
    const uint64_t legal = ff_board_moves(job->board);
    const bool all = job->wanted >= __builtin_popcountll(legal);
    const bool solving = depth == FF_MAX_DEPTH;
    uint64_t left = legal;
    out->count = 0;
    do {
        /* If every move is wanted, each is searched alone: none need be proved the next best. */
        ff_search_limits step = {.depth = depth,
                                 .exact_empties = solving ? 64 : 0,
                                 .selective = job->limits->selective,
                                 .excluded = legal & ~(all ? left & -left : left)};
        if (!first && !share_limits(job, &step)) return false;
        const ff_search_result result = ff_search_run(job->search, job->board, &step);
        job->nodes += result.nodes;
        const int needed = least(depth, ff_board_empties(job->board));
        if (!first && !result.exact && (solving || result.depth < needed)) return false;
        insert(out, &result);
        if (result.move < FF_PASS) left &= ~((uint64_t)1 << result.move);
    } while (left && out->count < job->wanted);
    return true;
}

void ff_rank_moves(ff_search *search, ff_board board, const ff_search_limits *limits, int wanted,
                   ff_ranking_callback *deepened, ff_ranking *out) {
    ranker job = {search, board, limits, wanted, ff_now(), 0};
    const int empties = ff_board_empties(board);
    const bool solving = empties <= limits->exact_empties || limits->depth >= FF_MAX_DEPTH;
    const int last = solving ? FF_MAX_DEPTH : limits->depth > 1 ? limits->depth : 1;
    const bool gradual = deepened || limits->seconds > 0 || limits->nodes || limits->stop;
    ff_ranking next;
    for (int depth = gradual ? 1 : last, first = true; rank_at(&job, depth, first, &next);) {
        *out = next;
        out->nodes = job.nodes, out->seconds = ff_now() - job.began;
        if (deepened) deepened(limits->context, out);
        if (depth == last) break;
        /* Near the end, solving costs less than a deep midgame search. */
        depth = depth + (solving ? EXACT_LEAD : 0) >= empties ? last : depth + 1;
        first = false;
    }
    out->nodes = job.nodes, out->seconds = ff_now() - job.began;
}

ff_move_review ff_review_move(ff_search *search, ff_board board, int move,
                              const ff_search_limits *limits) {
    ff_search_limits step = *limits;
    if (step.depth < 1) step.depth = 1;
    const ff_search_result best = ff_search_run(search, board, &step);
    ff_move_review review = {best.move,  best.score, best.score,
                             best.exact, best.nodes, best.seconds};
    if (best.move == move) return review;
    step = (ff_search_limits){.depth = best.depth > 1 ? best.depth : 1,
                              .exact_empties = best.exact ? 64 : 0,
                              .selective = limits->selective,
                              .excluded = ff_board_moves(board) & ~((uint64_t)1 << move),
                              .stop = limits->stop};
    const ff_search_result played = ff_search_run(search, board, &step);
    review.nodes += played.nodes, review.seconds += played.seconds;
    review.played_score = played.score;
    /* A selective search can miss a better move. */
    if (played.score > best.score) review.best_move = move, review.best_score = played.score;
    return review;
}
