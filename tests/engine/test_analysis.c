#include "base/random.h"
#include "engine/analysis.h"
#include "support/support.h"

static ff_weights *weights;
static ff_search *search;
static ff_any_search built_in;

static int set_up(void **state) {
    (void)state;
    assert_ok(ff_weights_from_text("edge: a1 b1 c1 d1 e1\nmiddle: c3 d3 c4 d4\ntables", &weights));
    ff_random random = ff_random_stream(2, 0);
    for (size_t i = 0; i < (size_t)FF_PLIES * weights->set->entries; i++)
        weights->tables[i] = (int16_t)((int)ff_random_below(&random, 401) - 200);
    assert_ok(ff_search_new(weights, 14, 1, &search));
    built_in = ff_built_in_search(search);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    ff_search_free(search);
    ff_weights_free(weights);
    return 0;
}

/* The score of a move, from a search of the position after it. */
static int score_after(ff_board board, int move, ff_search_limits limits) {
    limits.depth--;
    if (ff_board_empties(board) > limits.exact_empties) limits.exact_empties = 0;
    ff_search_clear(search);
    return -ff_search_run(search, ff_board_play(board, move), &limits).score;
}

static void count_call(void *context, const ff_ranking *ranking) {
    (void)ranking;
    ++*(int *)context;
}

static void rankings_agree_with_searches_of_each_move(void **state) {
    (void)state;
    for (int seed = 0; seed < 150; seed++) {
        const ff_board board = random_board(seed, 2 + seed % 50);
        const int legal = __builtin_popcountll(ff_board_moves(board));
        if (!legal) continue;
        int calls = 0;
        const ff_search_limits limits = {.depth = 3, .exact_empties = 9, .context = &calls};
        ff_ranking all, best;
        ff_search_clear(search);
        ff_rank_moves(&built_in, board, &limits, 64, NULL, &all);
        ff_search_clear(search);
        ff_rank_moves(&built_in, board, &limits, 2, count_call, &best);
        assert_true(calls >= 2);
        assert_int_equal(all.count, legal);
        assert_int_equal(best.count, legal < 2 ? legal : 2);
        for (int i = 0; i < all.count; i++)
            if (all.moves[i].score != score_after(board, all.moves[i].move, limits) ||
                (i && all.moves[i].score > all.moves[i - 1].score) ||
                (i < best.count && best.moves[i].score != all.moves[i].score))
                fail_msg("seed %d, rank %d", seed, i);
    }
}

static void a_limit_leaves_every_move_scored_at_one_depth(void **state) {
    (void)state;
    const ff_board board = random_board(3, 40);
    ff_ranking ranking;
    for (uint64_t nodes = 1; nodes < 100000; nodes *= 7) {
        const ff_search_limits limits = {.depth = FF_MAX_DEPTH, .nodes = nodes};
        ff_rank_moves(&built_in, board, &limits, 64, NULL, &ranking);
        assert_int_equal(ranking.count, __builtin_popcountll(ff_board_moves(board)));
        for (int i = 0; i < ranking.count; i++)
            assert_int_equal(ranking.moves[i].depth, ranking.moves[0].depth);
    }
}

static void a_review_compares_the_move_with_the_best(void **state) {
    (void)state;
    const ff_search_limits limits = {.depth = 3, .exact_empties = 8};
    for (int seed = 0; seed < 100; seed++) {
        const ff_board board = random_board(seed, 1 + seed % 30);
        if (!ff_board_moves(board)) continue;
        const int move = __builtin_ctzll(ff_board_moves(board));
        ff_search_clear(search);
        const ff_move_review review = ff_review_move(search, board, move, &limits);
        assert_int_equal(review.played_score, score_after(board, move, limits));
        assert_int_equal(review.best_score, score_after(board, review.best_move, limits));
        assert_true(review.played_score <= review.best_score);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rankings_agree_with_searches_of_each_move),
        cmocka_unit_test(a_limit_leaves_every_move_scored_at_one_depth),
        cmocka_unit_test(a_review_compares_the_move_with_the_best),

    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
