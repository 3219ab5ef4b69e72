#include "learn/schedule.h"
#include "support/support.h"

static ff_round_plan plan_at(double minutes, double spent, uint64_t games) {
    const ff_run_state state = {
        .budget = 60 * minutes, .spent = spent, .games_played = games, .games_per_second = 4000};
    return ff_schedule_round(&state);
}

static void labels_get_dearer_as_games_get_plentiful(void **state) {
    (void)state;
    const ff_selfplay_settings first = plan_at(240, 0, 0).play;
    const ff_selfplay_settings early = plan_at(240, 0.01, 500000).play;
    const ff_selfplay_settings middle = plan_at(240, 0.5, 25000000).play;
    const ff_selfplay_settings late = plan_at(240, 0.8, 37000000).play;
    assert_int_equal(first.depth, 1);
    assert_int_equal(early.depth, 2);
    assert_int_equal(middle.depth, 2);
    assert_true(middle.margin > early.margin && middle.exact_empties > early.exact_empties);
    assert_int_equal(late.depth, 4);
}

static void a_run_with_few_games_ends_at_depth_2(void **state) {
    (void)state;
    assert_int_equal(plan_at(15, 0.99, 4000000).play.depth, 2);
    assert_int_equal(plan_at(240, 0.99, 4000000).play.depth, 2); /* on a slow machine */
}

static void the_step_falls_to_almost_nothing(void **state) {
    (void)state;
    const ff_round_plan first = plan_at(4, 0, 0);
    const ff_round_plan last = plan_at(4, 0.999, 1000000);
    assert_true(first.rate_end < first.rate_begin);
    assert_true(last.rate_end > 0 && last.rate_end < first.rate_begin / 50);
}

static void only_a_dearer_way_of_playing_hides_the_speed(void **state) {
    (void)state;
    const ff_run_state odd = {
        .budget = 60 * 240, .spent = 0.5, .games_played = 25000000, .rounds_played = 1};
    const ff_round_plan next = ff_schedule_round(&odd);
    const ff_round_plan early = plan_at(240, 0.01, 500000);
    const ff_round_plan middle = plan_at(240, 0.5, 25000000);
    const ff_round_plan late = plan_at(240, 0.8, 37000000);
    assert_int_not_equal(middle.play.exact_empties, next.play.exact_empties);
    assert_true(ff_plans_play_as_fast(&middle, &next));
    assert_false(ff_plans_play_as_fast(&early, &middle));
    assert_false(ff_plans_play_as_fast(&middle, &late));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_get_dearer_as_games_get_plentiful),
        cmocka_unit_test(a_run_with_few_games_ends_at_depth_2),
        cmocka_unit_test(the_step_falls_to_almost_nothing),
        cmocka_unit_test(only_a_dearer_way_of_playing_hides_the_speed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
