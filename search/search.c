#include "search/search.h"
#include "base/clock.h"
#include <stdlib.h>

struct ff_search {
    const ff_weights *weights;
    const ff_search_limits *limits; /* NULL while the search must not stop */
    uint64_t nodes;
    double start;
    bool stopped;
};

enum { INFINITE = 40000 };

ff_error *ff_search_new(const ff_weights *weights, int hash_bits, int threads, ff_search **out) {
    (void)hash_bits, (void)threads;
    if (!(*out = calloc(1, sizeof **out))) return FF_NO_MEMORY();
    (*out)->weights = weights;
    return NULL;
}

void ff_search_free(ff_search *search) {
    free(search);
}

void ff_search_clear(ff_search *search) {
    search->nodes = 0;
}

static int negamax(ff_search *s, ff_board board, int depth, int alpha, int beta, uint64_t excluded,
                   int *move) {
    const ff_search_limits *l = s->limits;
    if (++s->nodes % 256 == 0 && l)
        s->stopped = (l->nodes && s->nodes >= l->nodes) || (l->stop && *l->stop) ||
                     (l->seconds > 0 && ff_now() - s->start >= l->seconds);
    uint64_t moves = ff_board_moves(board) & ~excluded;
    int reply = 0, best = -INFINITE, count = 0, keys[64];
    *move = FF_NO_MOVE;
    if (!moves) {
        if (ff_board_is_over(board)) return ff_board_final_score(board) * FF_DISC;
        *move = FF_PASS;
        return -negamax(s, ff_board_pass(board), depth, -beta, -alpha, 0, &reply);
    }
    if (!depth) return s->weights ? ff_evaluate(s->weights, board) : 0;
    for (; moves; moves &= moves - 1) {
        int key = __builtin_ctzll(moves), i = count++;
        if (depth > 3) key += 64 * __builtin_popcountll(ff_board_moves(ff_board_play(board, key)));
        for (; i && keys[i - 1] > key; i--) keys[i] = keys[i - 1];
        keys[i] = key;
    }
    for (int i = 0; i < count && best < beta && !s->stopped; i++) {
        const int score = -negamax(s, ff_board_play(board, keys[i] % 64), depth - 1, -beta,
                                   best > alpha ? -best : -alpha, 0, &reply);
        if (score > best) best = score, *move = keys[i] % 64;
    }
    return best;
}

ff_search_result ff_search_run(ff_search *search, ff_board board, const ff_search_limits *limits) {
    const int empties = ff_board_empties(board);
    const int last =
        empties <= limits->exact_empties || limits->depth > empties ? empties : limits->depth;
    ff_search_result result = {0};
    *search = (ff_search){.weights = search->weights, .start = ff_now()};
    for (int depth = last > 0; depth <= last; depth++) {
        int move = 0;
        const int score =
            negamax(search, board, depth, -INFINITE, INFINITE, limits->excluded, &move);
        result.nodes = search->nodes, result.seconds = ff_now() - search->start;
        if (search->stopped) break;
        result.score = score, result.depth = depth, result.move = depth ? move : FF_NO_MOVE;
        result.exact = depth == empties || ff_board_is_over(board);
        result.line[0] = (uint8_t)move, result.line_length = result.move != FF_NO_MOVE;
        if (limits->on_iteration) limits->on_iteration(limits->context, &result);
        search->limits = limits;
        if (last == empties && depth >= 2 && depth < last) depth = last - 1;
    }
    return result;
}

int ff_search_solve(ff_search *search, ff_board board, int *move) {
    *search = (ff_search){.weights = search->weights};
    return negamax(search, board, 64, -INFINITE, INFINITE, 0, move) / FF_DISC;
}
