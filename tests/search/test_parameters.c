#include "fixtures.h"
#include <stdio.h>

/* Each parameter is at one end of its range, or at its default. */
static ff_search_parameters extreme_parameters(ff_random *random) {
    ff_search_parameters parameters = ff_search_parameters_default();
    for (int i = 0; i < ff_search_parameter_count; i++) {
        const ff_search_parameter *row = &ff_search_parameter_table[i];
        const int values[] = {row->low, row->high, row->standard};
        char text[16];
        const int value = values[ff_random_below(random, 3)];
        snprintf(text, sizeof text, "%d", value);
        assert_ok(ff_search_parameter_set(&parameters, row->name, text));
        assert_int_equal(ff_search_parameter_get(&parameters, row), value);
    }
    return parameters;
}

static void no_parameter_changes_an_unpruned_score_or_breaks_a_pruned_search(void **state) {
    (void)state;
    ff_weights *weights = make_weights(50);
    ff_search *usual = make_search(weights, 14, 1);
    ff_search *changed = make_search(weights, 14, 1);
    for (unsigned seed = 0; seed < 24; seed++) {
        ff_random random = ff_random_stream(seed, 0);
        const ff_search_parameters parameters = extreme_parameters(&random);
        ff_search_set_parameters(changed, &parameters);
        const ff_board board = random_board(seed, seed % 2 ? 16 : 36);
        const ff_search_limits unpruned = {.depth = 5, .exact_empties = 16};
        if (ff_search_run(changed, board, &unpruned).score !=
            ff_search_run(usual, board, &unpruned).score)
            fail_msg("seed %u", seed);
        ff_search_clear(changed);
        const ff_search_limits pruned = {.depth = FF_MAX_DEPTH, .nodes = 30000, .selective = true};
        const int move = ff_search_run(changed, board, &pruned).move;
        assert_true(ff_board_is_over(board) || ff_board_is_legal(board, move));
    }
    ff_search_free(usual);
    ff_search_free(changed);
    ff_weights_free(weights);
}

static void a_bad_assignment_changes_nothing(void **state) {
    (void)state;
    const ff_search_parameters defaults = ff_search_parameters_default();
    ff_search_parameters parameters = defaults;
    assert_fails(ff_search_parameter_assign(&parameters, "probcut_margin=-1"), "probcut_margin");
    assert_fails(ff_search_parameter_assign(&parameters, "probcut_margin"), "NAME=VALUE");
    assert_fails(ff_search_parameter_assign(&parameters, "margin=1"), "--list-options");
    assert_memory_equal(&parameters, &defaults, sizeof defaults);
    assert_ok(ff_search_parameter_assign(&parameters, "endgame_margin_2=33"));
    assert_int_equal(parameters.endgame_margins[1], 33);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_parameter_changes_an_unpruned_score_or_breaks_a_pruned_search),
        cmocka_unit_test(a_bad_assignment_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
