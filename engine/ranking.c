#include "engine/ranking.h"
#include "base/clock.h"
#include "core/moves.h"
#include "engine/allowance.h"
#include "search/arithmetic.h"

enum { SOLVING_LEAP = 8 }; /* this near the end, solving costs less than a deeper search */

/* A ranking in the making. */
typedef struct {
    const ff_any_search *search;
    ff_board board;
    int wanted;
    ff_allowance allowance;
} ranker;

void ff_ranking_insert(ff_ranking *ranking, const ff_search_result *result) {
    int at = ranking->count++;
    for (; at && ranking->moves[at - 1].score < result->score; at--)
        ranking->moves[at] = ranking->moves[at - 1];
    ranking->moves[at] = *result;
}

/* Ranks at one depth. False if a limit cut it short, which cannot happen to the `first`. */
static bool rank_at(ranker *job, int depth, bool first, ff_ranking *out) {
    const ff_search_limits *whole = job->allowance.limits;
    const uint64_t legal = ff_board_moves(job->board) & ~whole->excluded;
    const bool all = job->wanted >= __builtin_popcountll(legal);
    const bool solving = depth == FF_MAX_DEPTH;
    uint64_t left = legal;
    out->count = 0;
    do {
        /* If every move is wanted, each is searched alone: none need be proved the next best. */
        const uint64_t searched = all ? left & -left : left;
        ff_search_limits step = {.depth = depth,
                                 .exact_empties = solving ? FF_SQUARES : 0,
                                 .selective = whole->selective,
                                 .excluded = ~searched};
        if (!first && !ff_allowance_share(&job->allowance, &step)) return false;
        const ff_search_result result = ff_any_search_run(job->search, job->board, &step);
        job->allowance.nodes += result.nodes;
        const int needed = ff_min(depth, ff_board_empties(job->board));
        if (!first && !result.exact && (solving || result.depth < needed)) return false;
        ff_ranking_insert(out, &result);
        if (result.move < FF_PASS) left &= ~ff_bit(result.move);
    } while (left && out->count < job->wanted);
    return true;
}

static void note_ranking_work(const ranker *job, ff_ranking *ranking) {
    ranking->nodes = job->allowance.nodes;
    ranking->seconds = ff_now() - job->allowance.began;
}

void ff_rank_moves(const ff_any_search *search, ff_board board, const ff_search_limits *limits,
                   int wanted, ff_ranking_callback *deepened, ff_ranking *out) {
    ranker job = {.search = search,
                  .board = board,
                  .wanted = wanted,
                  .allowance = {.limits = limits, .began = ff_now()}};
    const int empties = ff_board_empties(board);
    const bool solving = empties <= limits->exact_empties || limits->depth >= FF_MAX_DEPTH;
    const int last = solving ? FF_MAX_DEPTH : ff_max(limits->depth, 1);
    const int leap_from = solving ? empties - SOLVING_LEAP : empties;
    const bool gradual = deepened || limits->seconds > 0 || limits->nodes || limits->stop;
    int depth = gradual ? 1 : last;
    ff_ranking next;
    for (bool first = true; rank_at(&job, depth, first, &next); first = false) {
        *out = next;
        note_ranking_work(&job, out);
        if (deepened) deepened(limits->context, out);
        if (depth == last) break;
        depth = depth >= leap_from ? last : depth + 1;
    }
    note_ranking_work(&job, out);
}

ff_search_result ff_book_result(const ff_book *book, ff_board board, const ff_book_move *move) {
    ff_search_result result = {.move = move->move, .score = move->score, .depth = move->depth};
    result.line_length = ff_book_line(book, board, move->move, result.line);
    return result;
}

uint64_t ff_rank_book_moves(const ff_book *book, ff_board board, int wanted, ff_ranking *out) {
    *out = (ff_ranking){0};
    ff_book_move best;
    if (!ff_book_choose(book, board, 0, NULL, &best) || best.move == FF_PASS) return 0;
    ff_book_moves known;
    ff_book_lookup(book, board, &known);
    uint64_t squares = 0;
    for (int i = 0; i < ff_min(known.count, wanted); i++) {
        out->moves[out->count++] = ff_book_result(book, board, &known.moves[i]);
        squares |= ff_bit(known.moves[i].move);
    }
    return squares;
}
