#include "engine/ranking.h"
#include "base/clock.h"
#include "core/moves.h"
#include "search/arithmetic.h"

enum { SOLVING_LEAP = 8 }; /* this near the end, solving costs less than a deeper search */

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
        const uint64_t searched = all ? left & -left : left;
        ff_search_limits step = {.depth = depth,
                                 .exact_empties = solving ? FF_SQUARES : 0,
                                 .selective = job->limits->selective,
                                 .excluded = legal & ~searched};
        if (!first && !share_limits(job, &step)) return false;
        const ff_search_result result = ff_search_run(job->search, job->board, &step);
        job->nodes += result.nodes;
        const int needed = ff_min(depth, ff_board_empties(job->board));
        if (!first && !result.exact && (solving || result.depth < needed)) return false;
        insert(out, &result);
        if (result.move < FF_PASS) left &= ~ff_bit(result.move);
    } while (left && out->count < job->wanted);
    return true;
}

static void note_work(const ranker *job, ff_ranking *ranking) {
    ranking->nodes = job->nodes;
    ranking->seconds = ff_now() - job->began;
}

void ff_rank_moves(ff_search *search, ff_board board, const ff_search_limits *limits, int wanted,
                   ff_ranking_callback *deepened, ff_ranking *out) {
    ranker job = {
        .search = search, .board = board, .limits = limits, .wanted = wanted, .began = ff_now()};
    const int empties = ff_board_empties(board);
    const bool solving = empties <= limits->exact_empties || limits->depth >= FF_MAX_DEPTH;
    const int last = solving ? FF_MAX_DEPTH : ff_max(limits->depth, 1);
    const int leap_from = solving ? empties - SOLVING_LEAP : empties;
    const bool gradual = deepened || limits->seconds > 0 || limits->nodes || limits->stop;
    int depth = gradual ? 1 : last;
    ff_ranking next;
    for (bool first = true; rank_at(&job, depth, first, &next); first = false) {
        *out = next;
        note_work(&job, out);
        if (deepened) deepened(limits->context, out);
        if (depth == last) break;
        depth = depth >= leap_from ? last : depth + 1;
    }
    note_work(&job, out);
}
