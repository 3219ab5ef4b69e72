/* What the search's tests share: small evaluators, and the plain minimax to compare with. */
#pragma once
#include "base/isa.h"
#include "base/random.h"
#include "search/search.h"
#include "support/support.h"

/* Values mobility and corners, plus seeded noise of up to `noise` score units in each lookup. */
static inline ff_weights *make_weights(int noise) {
    ff_weights *weights = NULL;
    assert_ok(ff_weights_from_text("corner: a1 b1 a2 b2\nmiddle: c3 d3 d4 c4 d2\nmobility\ntables",
                                   &weights));
    const ff_feature_set *set = weights->set;
    ff_random random = ff_random_stream(7, 0);
    for (uint32_t entry = 0; entry < set->entries; entry++) {
        int value = (int)ff_random_below(&random, 2 * (uint64_t)noise + 1) - noise;
        if (entry < 54) value += entry < 27 ? 4 * FF_DISC : -4 * FF_DISC;
        const int counts = (int)entry - (int)ff_feature_set_find(set, FF_KIND_mobility)->offset;
        if (counts >= 0) value += FF_DISC * (counts / 32 - counts % 32);
        for (size_t ply = 0; ply < FF_PLIES; ply++)
            weights->tables[ply * set->entries + entry] = (int16_t)value;
    }
    return weights;
}

static inline ff_search *make_search(const ff_weights *weights, int hash_bits, int threads) {
    ff_search *search = NULL;
    assert_ok(ff_search_new(weights, hash_bits, threads, &search));
    return search;
}

static inline int minimax(const ff_weights *weights, ff_board board, int depth) {
    if (ff_board_is_over(board)) return FF_DISC * ff_board_final_score(board);
    uint64_t moves = ff_board_moves(board);
    if (!moves) return -minimax(weights, ff_board_pass(board), depth);
    if (depth == 0) return weights ? ff_evaluate(weights, board) : 0;
    int best = INT32_MIN;
    for (; moves; moves &= moves - 1) {
        const int score =
            -minimax(weights, ff_board_play(board, __builtin_ctzll(moves)), depth - 1);
        if (score > best) best = score;
    }
    return best;
}

/* Fails unless the line is legal, and ends in a position that has the result's score. */
static inline void assert_line_gives_score(const ff_weights *weights, ff_board board,
                                           const ff_search_result *result) {
    const int empties = ff_board_empties(board);
    assert_int_equal(result->move, result->line_length ? result->line[0] : FF_NO_MOVE);
    for (int i = 0; i < result->line_length; i++) {
        assert_true(ff_board_is_legal(board, result->line[i]));
        board = ff_board_play(board, result->line[i]);
    }
    assert_true(ff_board_is_over(board) || empties - ff_board_empties(board) == result->depth);
    assert_int_equal(minimax(weights, board, 0) * (result->line_length % 2 ? -1 : 1),
                     result->score);
}
