#include "fixtures.h"

static void threads_find_the_same_scores(void **state) {
    (void)state;
    ff_weights *weights = make_weights(50);
    ff_search *alone = make_search(weights, 14, 1);
    for (unsigned seed = 0; seed < 18; seed++) {
        ff_search *team = make_search(weights, seed % 4 ? 14 : 4, 2 + (int)seed % 3 * 2);
        const ff_search_limits limits = {.depth = 8, .exact_empties = 18};
        const ff_board board = random_board(seed, seed % 2 ? 24 : 18);
        const ff_search_result result = ff_search_run(team, board, &limits);
        assert_int_equal(result.score, ff_search_run(alone, board, &limits).score);
        assert_line_gives_score(weights, board, &result);
        ff_search_free(team);
    }
    ff_search_free(alone);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_find_the_same_scores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
