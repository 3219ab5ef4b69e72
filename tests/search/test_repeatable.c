#include "fixtures.h"

enum { PROBLEMS = 24 };

/* A digest of midgame and endgame searches, selective and not, down to their node counts. */
static uint64_t signature(ff_search *search) {
    uint64_t digest = 0;
    for (unsigned seed = 0; seed < PROBLEMS; seed++) {
        const ff_search_limits limits = {.depth = seed % 3 ? 6 : 16, .selective = seed % 2};
        const ff_board board = random_board(seed, seed % 3 ? 20 + (int)seed : 16);
        const ff_search_result result = ff_search_run(search, board, &limits);
        digest = ff_mix(ff_mix(digest + result.nodes) + (uint64_t)result.score);
        for (int i = 0; i < result.line_length; i++) digest = ff_mix(digest + result.line[i]);
        int move = 0;
        digest += (uint64_t)ff_search_solve(search, random_board(seed, 12), &move);
        digest = ff_mix(digest) + (uint64_t)move;
    }
    return digest;
}

static void every_instruction_set_searches_the_same_tree(void **state) {
    (void)state;
    const ff_isa best = ff_isa_current();
    ff_weights *weights = make_weights(50);
    ff_search *search = make_search(weights, 12, 1);
    const uint64_t expected = signature(search);
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        ff_search_clear(search);
        assert_int_equal(signature(search), expected);
    }
    ff_isa_select(best);
    ff_search_free(search);
    ff_weights_free(weights);
}

static void clearing_forgets_everything_even_when_stamps_wrap(void **state) {
    (void)state;
    ff_weights *weights = make_weights(50);
    ff_search *search = make_search(weights, 12, 1);
    const uint64_t expected = signature(search);
    assert_int_not_equal(signature(search), expected);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 32768 - 2 * PROBLEMS - 5; i++) ff_search_clear(search);
        assert_int_equal(signature(search), expected);
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_searches_the_same_tree),
        cmocka_unit_test(clearing_forgets_everything_even_when_stamps_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
