/* Principal-variation search, fail-soft, for the midgame and for the endgame above the solver. */
#pragma once
#include "search/kernel/cutoffs.h"
#include "search/kernel/endgame_ordering.h"
#include "search/kernel/probcut.h"
#include "search/kernel/solver.h"
#include "search/team.h"

enum { SHARED_EMPTIES = 15, SHARED_DEPTH = 6 }; /* smaller nodes are not worth a lock */

/* A node whose moves are being searched. */
typedef struct {
    const position *at;
    ff_query query;                 /* its alpha rises */
    ff_line *line;                  /* NULL off the best line */
    int best, move;                 /* the move is FF_NO_MOVE until one beats alpha */
    int tried;                      /* moves begun so far */
    int count, ranks[FF_MAX_MOVES]; /* of those that wait */
} frame;

FF_INLINE void count_node(ff_worker *worker) {
    if (++worker->nodes >= worker->next_poll) ff_worker_poll(worker);
}

FF_INLINE void extend_line(ff_line *line, int move, const ff_line *rest) {
    line->moves[0] = (uint8_t)move;
    memcpy(line->moves + 1, rest->moves, (size_t)rest->length);
    line->length = rest->length + 1;
}

FF_INLINE bool is_for_solver(const ff_worker *worker, int empties, ff_query query) {
    return query.depth == empties && empties <= solver_empties(worker, query);
}

FF_INLINE int ask_solver(ff_worker *worker, ff_board board, ff_query query) {
    return FF_DISC * solve(worker, board, query.depth, ff_final_floor(query.alpha) / FF_DISC);
}

/* By how much a later move must beat the best line's. Scores that are closer differ by noise, and
 * finding the greater of them is work that is better spent on depth. */
FF_INLINE int challenge_margin(const ff_worker *worker, const position *at, ff_query query) {
    enum { LEAST_DEPTH = 3 };
    const bool applies = query.depth >= LEAST_DEPTH && may_prune(worker, query) &&
                         !is_to_end(at, query) && query.alpha < FF_MAX_SCORE;
    return applies ? worker->parameters.challenge_margin : 0;
}

FF_INLINE void prefetch_entry(const ff_worker *worker, ff_board board, ff_query query) {
    if (query.depth > 1) __builtin_prefetch(ff_hash_place(&worker->search->table, board).bucket);
}

static int search_assessed(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                           assessment seen, ff_line *line);

/* As search_node after the move, with a null window. Most such nodes end on their static score,
 * and where that is cached they need not even be set up. */
FF_INLINE int search_prunable_reply(ff_worker *worker, const position *at, int square,
                                    uint64_t flips, ff_query query) {
    const ff_board board = ff_after(at->board, square, flips);
    const cache_place place = cache_place_of(worker, board);
    position next;
    assessment seen;
    uint64_t moves = 0;
    const bool cached = cache_find(place, &seen);
    if (!cached) {
        position_play(worker, &next, at, square, flips);
        moves = legal_moves(board);
        if (!moves) return search_node(worker, &next, query, NULL);
        seen = evaluate(worker, &next, moves, place);
    }
    count_node(worker);
    int score = 0;
    if (static_cutoff(worker, at->empties - 1, query, seen, &score)) return score;
    prefetch_entry(worker, board, query);
    if (cached) {
        position_play(worker, &next, at, square, flips);
        moves = legal_moves(board);
    }
    return search_assessed(worker, &next, query, moves, seen, NULL);
}

/* A move after the first must pass a null window before it gets a wide one. `order` counts the
 * moves before it, and `rest` is its line, if it lands inside the window. */
FF_INLINE int search_move(ff_worker *worker, const frame *node, ff_query query, int square,
                          int order, ff_line *rest) {
    const position *at = node->at;
    const uint64_t flips = ff_flips(at->board, square);
    const ff_board board = ff_after(at->board, square, flips);
    const ff_query test = null_window(query.depth - 1, query.confidence, -query.alpha);
    rest->length = 0;
    if (!is_wide(query) && is_for_solver(worker, at->empties - 1, test))
        return -ask_solver(worker, board, test);
    if (!is_wide(query) && test.depth && may_prune(worker, test))
        return -search_prunable_reply(worker, at, square, flips, test);
    prefetch_entry(worker, board, test);
    position next;
    position_play(worker, &next, at, square, flips);
    if (!is_wide(query)) return -search_node(worker, &next, test, NULL);

    const bool tested = order > 0 && test.depth > 1;
    if (tested) {
        const int bar = query.alpha + challenge_margin(worker, at, query);
        const int score =
            -search_node(worker, &next, null_window(test.depth, test.confidence, -bar), NULL);
        if (score <= bar) return ff_min(score, query.alpha);
        if (score >= query.beta || ff_worker_cancelled(worker)) return score;
    }
    const int score = -search_node(worker, &next, reply_to(query, 1), node->line ? rest : NULL);
    /* A move that has passed the test is the one to play, even if there is no time to score it. */
    if (tested && node->line && !worker->split && ff_worker_cancelled(worker))
        extend_line(node->line, square, &(ff_line){0});
    return score;
}

FF_INLINE void record(frame *node, int square, int score, const ff_line *rest) {
    node->best = ff_max(node->best, score);
    if (score <= node->query.alpha) return;
    node->query.alpha = score;
    node->move = square;
    if (node->line) extend_line(node->line, square, rest);
}

FF_INLINE bool is_cut(const frame *node) {
    return node->best >= node->query.beta;
}

/* Returns whether to go on to the next move. */
static bool try_move(ff_worker *worker, frame *node, int square) {
    ff_line rest;
    const int score = search_move(worker, node, node->query, square, node->tried++, &rest);
    if (ff_worker_cancelled(worker)) return false;
    record(node, square, score, &rest);
    return !is_cut(node);
}

static void help(ff_worker *worker, ff_split *split) {
    frame *node = split->frame;
    pthread_mutex_lock(&split->lock);
    while (node->count && !ff_worker_cancelled(worker)) {
        const int square = square_of(take_best(node->ranks, node->count--));
        const ff_query query = node->query;
        const int order = node->tried++;
        split->spent = !node->count;
        pthread_mutex_unlock(&split->lock);
        ff_line rest;
        const int score = search_move(worker, node, query, square, order, &rest);
        pthread_mutex_lock(&split->lock);
        if (ff_worker_cancelled(worker)) break;
        record(node, square, score, &rest);
        split->cut = is_cut(node);
    }
    split->spent = true;
    pthread_mutex_unlock(&split->lock);
}

FF_INLINE bool is_worth_sharing(const ff_worker *worker, const frame *node) {
    const int depth = node->query.depth;
    return worker->search->team.active && node->count > 1 && node->best > -FF_INFINITE &&
           depth >= (is_to_end(node->at, node->query) ? SHARED_EMPTIES : SHARED_DEPTH);
}

/* `first` is tried before the others are even ranked; it need not be one of `moves`. */
FF_INLINE void search_moves(ff_worker *worker, frame *node, uint64_t moves, int first) {
    node->best = -FF_INFINITE;
    node->move = FF_NO_MOVE;
    node->tried = 0;
    if (first < FF_PASS && has(moves, first)) {
        if (!try_move(worker, node, first)) return;
        moves ^= ff_bit(first);
    }
    node->count = is_to_end(node->at, node->query)
                      ? rank_endgame_moves(worker, node->at, node->query, moves, node->ranks)
                      : rank_midgame_moves(worker, node->at, node->query, moves, node->ranks);
    while (node->count && !is_worth_sharing(worker, node))
        if (!try_move(worker, node, square_of(take_best(node->ranks, node->count--)))) return;
    if (node->count) ff_team_share(worker, node, node->query.depth);
}

static int search_without_moves(ff_worker *worker, const position *at, ff_query query,
                                ff_line *line) {
    if (!ff_moves(ff_board_pass(at->board))) return ff_board_final_score(at->board) * FF_DISC;
    position passed;
    position_pass(worker, &passed, at);
    ff_line rest = {0};
    const int score = -search_node(worker, &passed, reply_to(query, 0), line ? &rest : NULL);
    if (line) extend_line(line, FF_PASS, &rest);
    return score;
}

/* A midgame search's move is the best one, and seldom the quickest proof. */
FF_INLINE int first_move(const position *at, ff_query query, ff_entry entry) {
    const bool proof = is_to_end(at, query) && !is_wide(query);
    return proof && entry.draft < ff_draft(at->empties, FF_BOLD) ? FF_NO_MOVE : entry.move;
}

/* `seen` matters only to a search that may prune. */
static int search_with_moves(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                             assessment seen, ff_line *line) {
    const bool narrow = !is_wide(query);
    int score = 0;

    const ff_table *table = &worker->search->table;
    const ff_place place = ff_hash_place(table, at->board);
    const ff_entry entry = ff_hash_find(table, place);
    if (!line && table_cutoff(entry, query, &score)) return score;
    if (narrow && stability_cutoff(at, query, &score)) return score;
    if (narrow && may_prune(worker, query) && probe_cutoff(worker, at, query, seen, &score))
        return score;
    if (narrow && transposition_cutoff(worker, at, query, moves, &score)) return score;

    frame node; /* no initialiser, which would clear all its ranks */
    node.at = at;
    node.query = query;
    node.line = line;
    search_moves(worker, &node, moves, first_move(at, query, entry));
    if (!ff_worker_cancelled(worker))
        ff_hash_store(table, place, ff_draft(query.depth, query.confidence),
                      node.best > query.alpha ? node.best : -FF_INFINITE,
                      node.best < query.beta ? node.best : FF_INFINITE, node.move);
    return node.best;
}

FF_INLINE int search_unblended(ff_worker *worker, const position *at, ff_query query,
                               uint64_t moves, assessment seen, ff_line *line) {
    if (query.depth == 1 && !line) return search_last_ply(worker, at, moves, query.beta);
    return search_with_moves(worker, at, query, moves, seen, line);
}

/* Of a position with a move, in a search that may prune, once its static score has not ended it. */
static int search_assessed(ff_worker *worker, const position *at, ff_query query, uint64_t moves,
                           assessment seen, ff_line *line) {
    const blend mix = blend_at(worker, at->empties, query, seen);
    if (mix.kept == PERCENT) return search_unblended(worker, at, query, moves, seen, line);
    const ff_query asked = query_for_moves(mix, query);
    return blended_score(mix, query, asked, search_unblended(worker, at, asked, moves, seen, line));
}

static int search_node(ff_worker *worker, const position *at, ff_query query, ff_line *line) {
    if (query.depth == 0) return leaf_score(worker, at);
    if (!is_wide(query) && is_for_solver(worker, at->empties, query))
        return ask_solver(worker, at->board, query);
    count_node(worker);
    const uint64_t moves = legal_moves(at->board);
    if (!moves) return search_without_moves(worker, at, query, line);
    if (!may_prune(worker, query))
        return search_unblended(worker, at, query, moves, (assessment){0}, line);
    const assessment seen = assess(worker, at, moves);
    int score = 0;
    if (!is_wide(query) && static_cutoff(worker, at->empties, query, seen, &score)) return score;
    return search_assessed(worker, at, query, moves, seen, line);
}
