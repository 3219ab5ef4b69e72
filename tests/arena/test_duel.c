#include "arena/duel.h"
#include "arena/standings.h"
#include "support/random_weights.h"

static ff_tally duel(const ff_weights *a, const ff_weights *b, ff_duel_settings settings) {
    ff_tally tally;
    assert_ok(ff_duel(a, b, &settings, NULL, &tally));
    assert_int_equal(ff_tally_pairs(&tally), settings.pairs);
    return tally;
}

static int set_up(void **state) {
    static ff_weights *weights[2];
    for (int i = 0; i < 2; i++) weights[i] = random_weights(SMALL_SET, 32 * i, 1);
    *state = weights;
    return 0;
}

static int tear_down(void **state) {
    ff_weights **weights = *state;
    for (int i = 0; i < 2; i++) ff_weights_free(weights[i]);
    return 0;
}

static void a_player_ties_every_pair_with_itself(void **state) {
    ff_weights **weights = *state;
    for (int reversi = 0; reversi < 2; reversi++) {
        const ff_tally tally =
            duel(weights[0], weights[0], (ff_duel_settings){3, 8, reversi, 0, 30, 2});
        assert_int_equal(tally.pentanomial[2], 30);
        assert_int_equal(tally.margin_squares, 0);
    }
}

static void ranges_add_up_on_any_threads(void **state) {
    ff_weights **weights = *state;
    const uint64_t first = ff_builtin_opening_count(false) - 10; /* across the list's end */
    const ff_tally whole = duel(weights[0], weights[1], (ff_duel_settings){2, 8, 0, first, 40, 1});
    ff_tally parts = duel(weights[0], weights[1], (ff_duel_settings){2, 8, 0, first, 10, 2});
    const ff_tally rest = duel(weights[0], weights[1], (ff_duel_settings){2, 8, 0, 0, 30, 3});
    ff_tally_merge(&parts, &rest);
    assert_memory_equal(&whole, &parts, sizeof whole);
    assert_true(whole.margin_squares > 0);
}

static ff_tally match_tally(ff_weights **weights, int adjudicate, int exact) {
    ff_player players[2];
    for (int i = 0; i < 2; i++)
        players[i] = (ff_player){.budget.depth = 2, .exact = exact, .weights = weights[i]};
    ff_openings openings = {0};
    assert_ok(ff_openings_add_builtin(&openings, false));
    const ff_match match = {.players = players,
                            .player_count = 2,
                            .openings = &openings,
                            .pairs = 40,
                            .adjudicate = adjudicate,
                            .threads = 2};
    ff_standings *standings = NULL;
    assert_ok(ff_match_run(&match, NULL, NULL, &standings));
    const ff_tally tally = standings->pairings[0].tally;
    ff_standings_free(standings);
    ff_openings_free(&openings);
    return tally;
}

static void duel_adjudication_and_perfect_play_agree(void **state) {
    ff_weights **weights = *state;
    const ff_tally quick = duel(weights[0], weights[1], (ff_duel_settings){2, 9, false, 0, 40, 1});
    const ff_tally adjudicated = match_tally(weights, 9, 0), played = match_tally(weights, 0, 9);
    assert_memory_equal(&quick, &adjudicated, sizeof quick);
    assert_memory_equal(&quick, &played, sizeof quick);
}

static void a_duel_can_be_stopped(void **state) {
    (void)state;
    const atomic_bool stop = true;
    assert_fails(ff_duel(NULL, NULL, &(ff_duel_settings){1, 0, false, 0, UINT32_MAX, 2},
                         &(ff_progress){.stop = &stop}, &(ff_tally){0}),
                 "interrupted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_ties_every_pair_with_itself),
        cmocka_unit_test(ranges_add_up_on_any_threads),
        cmocka_unit_test(duel_adjudication_and_perfect_play_agree),
        cmocka_unit_test(a_duel_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
