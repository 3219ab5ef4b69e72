/* What a selective search does besides ProbCut, seen with margins so wide that ProbCut is idle. */
#include "fixtures.h"
#include "search/error_model.h"
#include <stdlib.h>

enum { SEEDS = 40, EMPTIES = 44, BLEND_PERCENT = 40, CHALLENGE = 2 * FF_DISC };

static ff_search *make_unpruned(const ff_weights *weights, int blend, int challenge) {
    ff_search_parameters parameters = ff_search_parameters_default();
    parameters.probcut_margin = 1000;
    parameters.probcut_last_ply = parameters.probcut_static = 9999;
    parameters.static_blend = blend;
    parameters.static_blend_deeper = blend / 3;
    parameters.challenge_margin = challenge;
    ff_search *search = make_search(weights, 14, 1);
    ff_search_set_parameters(search, &parameters);
    return search;
}

static ff_search_result search_afresh(ff_search *search, ff_board board, int depth) {
    ff_search_clear(search);
    return ff_search_run(search, board, &(ff_search_limits){.depth = depth, .selective = true});
}

static int blended_minimax(const ff_weights *weights, ff_board board, int depth, bool root) {
    if (depth == 0 || ff_board_is_over(board)) return minimax(weights, board, 0);
    uint64_t moves = ff_board_moves(board);
    if (!moves) return -blended_minimax(weights, ff_board_pass(board), depth, root);
    int best = INT32_MIN;
    for (; moves; moves &= moves - 1) {
        const ff_board next = ff_board_play(board, __builtin_ctzll(moves));
        const int score = -blended_minimax(weights, next, depth - 1, false);
        if (score > best) best = score;
    }
    if (root || depth > 3) return best;
    const int share = depth == 1 ? BLEND_PERCENT : BLEND_PERCENT / 3;
    const ff_error_model errors = ff_error_model_of(weights);
    const int expected =
        ff_evaluate(weights, board) + ff_error_drift(&errors, ff_board_empties(board), 0, depth);
    return (share * expected + (100 - share) * best) / 100;
}

static void the_last_plies_are_blended_with_the_static_score(void **state) {
    (void)state;
    enum { ROUNDING = 6 };
    ff_weights *weights = make_weights(100);
    ff_search *search = make_unpruned(weights, BLEND_PERCENT, 0);
    int changed = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        const ff_board board = random_board(seed, EMPTIES);
        const int depth = 2 + (int)seed % 3;
        const int score = search_afresh(search, board, depth).score;
        const int expected = blended_minimax(weights, board, depth, true);
        if (abs(score - expected) > ROUNDING)
            fail_msg("seed %u: %d, not %d", seed, score, expected);
        changed += abs(score - minimax(weights, board, depth)) > ROUNDING;
    }
    assert_true(changed > SEEDS / 2);
    ff_search_free(search);
    ff_weights_free(weights);
}

/* At depth 3 the margin applies at the root alone. */
static void a_move_that_is_passed_over_gains_at_most_the_margin(void **state) {
    (void)state;
    ff_weights *weights = make_weights(100);
    ff_search *search = make_unpruned(weights, 0, CHALLENGE);
    int passed_over = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        const ff_board board = random_board(seed, EMPTIES);
        const ff_search_result result = search_afresh(search, board, 3);
        assert_int_equal(result.score, -minimax(weights, ff_board_play(board, result.move), 2));
        const int loss = minimax(weights, board, 3) - result.score;
        assert_in_range(loss, 0, CHALLENGE);
        passed_over += loss > 0;
    }
    assert_true(passed_over > 0);
    ff_search_free(search);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_plies_are_blended_with_the_static_score),
        cmocka_unit_test(a_move_that_is_passed_over_gains_at_most_the_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
