/* The shared library, as a user's program sees it, checked against the modules behind it. */
#include "base/random.h"
#include "exchange/weights_file.h"
#include "flipforge.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

typedef struct {
    ff_weights *reference;
    flipforge_weights *weights;
    flipforge_search *search;
} fixture;

static int set_up(void **state) {
    static fixture made;
    assert_ok(ff_weights_from_text("corner: a1 b1 a2 b2\nlinear", &made.reference));
    ff_random random = ff_random_stream(1, 0);
    for (size_t i = 0; i < (size_t)made.reference->set->rows * FF_BASIS; i++)
        ((int16_t *)made.reference->tensors.items[0].data)[i] =
            (int16_t)((int)ff_random_below(&random, 401) - 200);
    ff_weights_prepare(made.reference);
    assert_ok(ff_weights_save(made.reference, scratch_file("weights.h5")));
    made.weights = flipforge_weights_open(scratch_file("weights.h5"), NULL);
    made.search = flipforge_search_new(made.weights, 1, NULL);
    *state = &made;
    return made.weights && made.search ? 0 : 1;
}

static int tear_down(void **state) {
    fixture *made = *state;
    flipforge_search_free(made->search);
    flipforge_weights_free(made->weights);
    ff_weights_free(made->reference);
    return 0;
}

static flipforge_board random_position(uint64_t seed, int empties) {
    const ff_board board = random_board(seed, empties);
    return (flipforge_board){board.mover, board.opponent};
}

static uint64_t count_leaves(flipforge_board board, int depth) {
    if (depth == 0 || flipforge_is_over(board)) return 1;
    uint64_t leaves = 0;
    for (int move = -1; move <= FLIPFORGE_NO_MOVE; move++) {
        flipforge_board next = board;
        if (flipforge_play(&next, move)) leaves += count_leaves(next, depth - 1);
    }
    return leaves;
}

static double minimax(const flipforge_weights *weights, flipforge_board board, int depth) {
    if (depth == 0 || flipforge_is_over(board)) return flipforge_evaluate(weights, board);
    double best = -INFINITY;
    for (int move = 0; move <= FLIPFORGE_PASS; move++) {
        flipforge_board next = board;
        if (flipforge_play(&next, move))
            best = fmax(best, -minimax(weights, next, depth - (move != FLIPFORGE_PASS)));
    }
    return best;
}

static void exactly_the_legal_moves_are_played(void **state) {
    (void)state;
    assert_int_equal(count_leaves(flipforge_start(), 6), 8200);
    flipforge_board board = flipforge_start();
    assert_int_equal(flipforge_moves(board), 1ULL << 19 | 1ULL << 26 | 1ULL << 37 | 1ULL << 44);
    assert_false(flipforge_play(&board, 0));
    assert_int_equal(board.mover, flipforge_start().mover);
    assert_string_equal(flipforge_move_name(37), "f5");
    assert_string_equal(flipforge_move_name(-7), "none");
}

static void a_wipe_out_is_read_and_scored(void **state) {
    const fixture *made = *state;
    flipforge_board board;
    assert_true(flipforge_parse("d3c3b3d2e1d6d7e3f4", &board, NULL));
    assert_true(flipforge_is_over(board));
    assert_int_equal(flipforge_final_score(board), -64);
    assert_true(flipforge_evaluate(made->weights, board) == -64);
    flipforge_result result;
    assert_true(
        flipforge_search_run(made->search, board, &(flipforge_limits){.depth = 3}, &result, NULL));
    assert_int_equal(result.move, FLIPFORGE_NO_MOVE);
}

static void static_scores_are_in_discs(void **state) {
    const fixture *made = *state;
    for (unsigned seed = 0; seed < 50; seed++) {
        const ff_board board = random_board(seed, 30);
        if (!ff_board_moves(board)) continue;
        const double score = flipforge_evaluate(made->weights, random_position(seed, 30));
        assert_true(score * FF_DISC == ff_evaluate(made->reference, board));
    }
}

static void search_equals_minimax_over_the_api(void **state) {
    const fixture *made = *state;
    for (unsigned seed = 0; seed < 40; seed++) {
        const bool solve = seed % 2;
        const flipforge_board board = random_position(seed, solve ? 7 : 30);
        const flipforge_limits limits = {.depth = 3, .exact_empties = 7};
        flipforge_result result;
        assert_true(flipforge_search_run(made->search, board, &limits, &result, NULL));
        if (result.score != minimax(made->weights, board, solve ? 7 : 3)) fail_msg("seed %u", seed);
        assert_int_equal(result.exact, solve);
    }
}

static void a_search_does_not_depend_on_earlier_ones(void **state) {
    const fixture *made = *state;
    const flipforge_limits limits = {.nodes = 20000};
    flipforge_result first, second;
    flipforge_board board = random_position(3, 40);
    assert_true(flipforge_search_run(made->search, board, &limits, &first, NULL));
    assert_true(flipforge_search_run(made->search, board, &limits, &second, NULL));
    assert_int_equal(first.nodes, second.nodes);
    assert_int_equal(first.depth, second.depth);
    assert_true(flipforge_play(&board, first.move));
}

static void mistakes_are_named(void **state) {
    const fixture *made = *state;
    flipforge_error error;
    flipforge_board board = flipforge_start();
    assert_false(flipforge_parse("f5a1", &board, &error));
    assert_non_null(strstr(error.message, "a1"));
    assert_null(flipforge_weights_open("absent.h5", &error));
    assert_non_null(strstr(error.message, "absent.h5"));
    assert_null(flipforge_search_new(NULL, 0, &error));
    assert_non_null(strstr(error.message, "threads"));
    assert_true(isnan(flipforge_evaluate(made->weights, (flipforge_board){1, 1})));

    const struct {
        flipforge_board board;
        flipforge_limits limits;
        const char *cause;
    } cases[] = {{{3, 1}, {.depth = 1}, "both colours"},
                 {board, {.depth = 65}, "depth"},
                 {board, {.depth = 1, .exact_empties = -1}, "exact_empties"},
                 {board, {.seconds = NAN}, "seconds"},
                 {board, {0}, "no limit"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        flipforge_result result;
        assert_false(
            flipforge_search_run(made->search, cases[i].board, &cases[i].limits, &result, &error));
        assert_non_null(strstr(error.message, cases[i].cause));
    }
}

static void a_batch_scores_as_single_boards_do(void **state) {
    const fixture *made = *state;
    enum { COUNT = 500 };
    uint64_t movers[COUNT] = {1, 1, 0}; /* an overlap, a wipe-out and the empty board */
    uint64_t opponents[COUNT] = {1, 0, 0};
    for (int i = 3; i < COUNT; i++) {
        const flipforge_board board = random_position((uint64_t)i, i % 2 ? i % 60 : i % 8);
        movers[i] = board.mover;
        opponents[i] = board.opponent;
    }
    double scores[COUNT];
    flipforge_evaluate_batch(made->weights, NULL, NULL, 0, NULL);
    flipforge_evaluate_batch(made->weights, movers, opponents, COUNT, scores);
    assert_true(isnan(scores[0]));
    assert_true(scores[1] == 64);
    for (int i = 1; i < COUNT; i++) {
        const flipforge_board board = {.mover = movers[i], .opponent = opponents[i]};
        assert_true(scores[i] == flipforge_evaluate(made->weights, board));
    }
}

static void a_state_follows_whole_games(void **state) {
    const fixture *made = *state;
    ff_random random = ff_random_stream(2, 0);
    int passes = 0;
    for (int game = 0; game < 40; game++) {
        flipforge_board board = game % 2 ? flipforge_start() : (flipforge_board){0};
        flipforge_state now;
        flipforge_state_set(made->weights, &now, board);
        while (!flipforge_is_over(board)) {
            const int move = (int)ff_random_below(&random, FLIPFORGE_NO_MOVE + 2) - 1;
            const bool legal = flipforge_play(&board, move);
            passes += legal && move == FLIPFORGE_PASS;
            assert_int_equal(flipforge_state_play(made->weights, &now, &now, move), legal);
            assert_memory_equal(&now.board, &board, sizeof board);
            assert_true(flipforge_state_evaluate(made->weights, &now) ==
                        flipforge_evaluate(made->weights, board));
        }
    }
    assert_true(passes > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_legal_moves_are_played),
        cmocka_unit_test(a_wipe_out_is_read_and_scored),
        cmocka_unit_test(static_scores_are_in_discs),
        cmocka_unit_test(a_batch_scores_as_single_boards_do),
        cmocka_unit_test(a_state_follows_whole_games),
        cmocka_unit_test(search_equals_minimax_over_the_api),
        cmocka_unit_test(a_search_does_not_depend_on_earlier_ones),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
