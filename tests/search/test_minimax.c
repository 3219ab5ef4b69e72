#include "fixtures.h"

static void check(ff_search *search, const ff_weights *weights, ff_board board, int depth) {
    const ff_search_result result =
        ff_search_run(search, board, &(ff_search_limits){.depth = depth});
    const int expected = minimax(weights, board, depth);
    if (result.score != expected)
        fail_msg("%#llx %#llx at depth %d: %d, not %d", (unsigned long long)board.mover,
                 (unsigned long long)board.opponent, depth, result.score, expected);
    assert_line_gives_score(weights, board, &result);
}

/* The table is small and never cleared, and deeper searches come first, to tempt it. */
static void check_random_boards(ff_weights *weights) {
    ff_search *search = make_search(weights, 10, 1);
    for (unsigned seed = 0; seed < 120; seed++) {
        const int empties = (int)seed % 60;
        for (int depth = empties < 12 ? 7 : 4; depth >= 0; depth--)
            check(search, weights, random_board(seed, empties), depth);
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

static void search_equals_minimax(void **state) {
    (void)state;
    check_random_boards(make_weights(200));
    check_random_boards(NULL);
}

static void scores_may_fill_sixteen_bits(void **state) {
    (void)state;
    ff_weights *weights = make_weights(25000);
    weights->scoring = FF_SCORING_ZEBRA;
    check_random_boards(weights);

    weights = make_weights(0);
    weights->scoring = FF_SCORING_ZEBRA;
    for (size_t i = 0; i < (size_t)FF_PLIES * weights->set->entries; i++)
        weights->tables[i] = i % 3 ? 0 : INT16_MIN;
    check_random_boards(weights);
}

/* Each game is searched from one, two and three plies before every pass, and from the pass. */
static void passes_at_the_root_inside_and_at_leaves(void **state) {
    (void)state;
    ff_weights *weights = make_weights(200);
    ff_search *search = make_search(weights, 12, 1);
    for (unsigned seed = 0, passes = 0; passes < 100; seed++) {
        ff_random random = ff_random_stream(seed, 1);
        ff_game game = ff_game_from(FF_START, FF_BLACK);
        while (!ff_board_is_over(game.board)) {
            const uint64_t moves = ff_board_moves(game.board);
            for (int back = 0; back < 4 && !moves; back++)
                for (int depth = 0; depth < 5; depth++)
                    check(search, weights, ff_game_prefix(&game, game.count - back).board, depth);
            passes += !moves;
            assert_ok(ff_game_play(&game, moves ? ff_random_bit(&random, moves) : FF_PASS));
        }
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

static void the_reversi_start_is_searched(void **state) {
    (void)state;
    ff_weights *weights = make_weights(200);
    ff_search *search = make_search(weights, 12, 1);
    ff_board board = FF_REVERSI_START;
    for (int ply = 0; ply < 5; ply++) {
        for (int depth = 0; depth <= 6; depth++) check(search, weights, board, depth);
        board = ff_board_play(board, __builtin_ctzll(ff_board_moves(board)));
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

static void excluding_moves_ranks_them_all(void **state) {
    (void)state;
    ff_weights *weights = make_weights(200);
    ff_search *search = make_search(weights, 12, 1);
    for (unsigned seed = 0; seed < 20; seed++) {
        const ff_board board = random_board(seed, seed % 2 ? 30 : 8);
        ff_search_limits limits = {.depth = seed % 2 ? 3 : 8};
        for (int previous = INT32_MAX; limits.excluded != ff_board_moves(board);) {
            const ff_search_result result = ff_search_run(search, board, &limits);
            assert_false(limits.excluded >> result.move & 1);
            assert_true(result.score <= previous);
            assert_int_equal(result.score, -minimax(weights, ff_board_play(board, result.move),
                                                    limits.depth - 1));
            previous = result.score, limits.excluded |= (uint64_t)1 << result.move;
        }
        check(search, weights, board, limits.depth);
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(search_equals_minimax),
        cmocka_unit_test(scores_may_fill_sixteen_bits),
        cmocka_unit_test(passes_at_the_root_inside_and_at_leaves),
        cmocka_unit_test(the_reversi_start_is_searched),
        cmocka_unit_test(excluding_moves_ranks_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
