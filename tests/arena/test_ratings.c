#include "arena/stats/ratings.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/support.h"

enum { MOST_RESULTS = 4000, MOST_PLAYERS = 200 };

typedef struct {
    int players;
    size_t count;
    ff_rated_result results[MOST_RESULTS];
    ff_rating ratings[MOST_PLAYERS];
} tournament;

static tournament t;

static void begin(int players) {
    t.players = players;
    t.count = 0;
}

static void add(int first, int second, uint64_t opening, int games, double points) {
    assert_true(t.count < MOST_RESULTS);
    t.results[t.count++] = (ff_rated_result){
        .first = first, .second = second, .opening = opening, .games = games, .points = points};
}

/* Each from an opening of its own. */
static void add_games(int first, int second, int wins, int losses) {
    for (int i = 0; i < wins + losses; i++) add(first, second, t.count, 1, i < wins);
}

static ff_rating_input input(void) {
    return (ff_rating_input){.player_count = t.players, .results = t.results, .count = t.count};
}

static void rate(int anchor) {
    ff_rating_input games = input();
    games.anchors = &anchor;
    games.anchor_count = anchor >= 0;
    assert_ok(ff_ratings_compute(&games, t.ratings));
}

static double radius(int player) {
    return (t.ratings[player].elo.high - t.ratings[player].elo.low) / 2;
}

static void expect_within(double value, double low, double high) {
    if (!(value >= low && value <= high)) fail_msg("%.6f is not in %g .. %g", value, low, high);
}

static void expect_elo(int player, double elo) {
    expect_within(t.ratings[player].elo.value, elo - 1e-3, elo + 1e-3);
}

static void ratings_follow_bradley_terry(void **state) {
    (void)state;
    begin(3);
    add_games(0, 1, 60, 40);
    add_games(2, 0, 30, 70);
    add_games(1, 2, 55, 45);
    rate(2);
    expect_elo(0, 132.034);
    expect_elo(1, 47.996);
    expect_elo(2, 0);
    assert_true(t.ratings[2].is_anchor && radius(2) == 0 && !t.ratings[0].virtual_draws);
    rate(-1);
    expect_elo(2, -(132.034 + 47.996) / 3);
    assert_false(t.ratings[2].is_anchor);
}

static void a_long_chain_of_versions_adds_up(void **state) {
    (void)state;
    begin(MOST_PLAYERS);
    for (int i = 1; i < MOST_PLAYERS; i++) add(i, i - 1, (uint64_t)i, 11, 10);
    rate(0);
    expect_elo(MOST_PLAYERS - 1, 400 * (MOST_PLAYERS - 1));
    /* Each link is fitted exactly, which says nothing of its luck. */
    expect_within(radius(100) / radius(1), 9.999, 10.001);
    expect_within(radius(1), 357, 357.2);
}

static void perfect_scores_are_bounds_and_leave_the_rest_alone(void **state) {
    (void)state;
    begin(5);
    add_games(0, 1, 10, 0);
    add_games(1, 2, 60, 40);
    add_games(3, 2, 0, 10);
    add_games(4, 3, 10, 0);
    rate(2);
    expect_elo(1, 400 * log10(1.5));
    expect_elo(0, 400 * log10(1.5 * 21));
    assert_true(t.ratings[0].virtual_draws && t.ratings[0].elo.high == INFINITY);
    /* The exact bound after ten wins of ten is 140 Elo. */
    expect_within(t.ratings[0].elo.low, 0, t.ratings[1].elo.value + 140);
    assert_true(t.ratings[3].elo.low == -INFINITY && isfinite(t.ratings[3].elo.high));
    assert_true(t.ratings[4].elo.low == -INFINITY && t.ratings[4].elo.high == INFINITY);
}

static void groups_that_never_met_have_their_own_scales(void **state) {
    (void)state;
    begin(5);
    add_games(0, 3, 10, 1);
    add_games(1, 4, 1, 10);
    rate(3);
    const int groups[] = {0, 1, 2, 0, 1};
    for (int i = 0; i < t.players; i++) assert_int_equal(t.ratings[i].group, groups[i]);
    expect_elo(0, 400);
    expect_elo(1, -200);
    assert_true(isnan(t.ratings[2].elo.value));
}

static void pairs_give_the_interval_of_a_match(void **state) {
    (void)state;
    const int pentanomial[] = {365, 16618, 36229, 16974, 390};
    begin(2);
    ff_tally tally = {0};
    for (int result = 0; result < FF_PAIR_RESULTS; result++) {
        tally.pentanomial[result] = pentanomial[result] / 20;
        for (int i = 0; i < tally.pentanomial[result]; i++) add(0, 1, t.count, 2, result / 2.0);
    }
    rate(1);
    const ff_estimate elo = ff_tally_figures_of(&tally).elo;
    expect_elo(0, elo.value);
    expect_within(radius(0) / ((elo.high - elo.low) / 2), 1, 1.01);
}

static void repeated_games_add_no_certainty(void **state) {
    (void)state;
    double radii[2];
    for (int repeated = 0; repeated < 2; repeated++) {
        const int copies = repeated ? 50 : 1;
        begin(2);
        for (int i = 0; i < 6 * copies; i++) {
            add(0, 1, (uint64_t)i % 6, 1, i % 6 < 4);
            t.results[i].copies = copies;
        }
        rate(1);
        radii[repeated] = radius(0);
    }
    expect_within(radii[1] / radii[0], 0.999, 1.001);
}

/* The share of round robins in which the first player's interval holds its true rating. With the
 * chance `lopsided` an opening gives each pair one win each; with the chance `shared`, one toss
 * decides all of the first player's games from it. */
static double coverage(int openings, double lopsided, double shared) {
    enum { PLAYERS = 5, TRIALS = 400 };
    const double favourite = 0.6;
    const double score = lopsided / 2 + (1 - lopsided) * favourite;
    const double truth = 400 * log10(score / (1 - score));
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ff_random random = ff_random_stream(5, (uint64_t)trial);
        begin(PLAYERS);
        for (int opening = 0; opening < openings; opening++) {
            const bool split = ff_random_unit(&random) < lopsided;
            const bool one_toss = ff_random_unit(&random) < shared;
            const bool toss = ff_random_unit(&random) < favourite;
            for (int a = 0; a < PLAYERS; a++)
                for (int b = a + 1; b < PLAYERS; b++) {
                    int points = 0;
                    for (int game = 0; game < 2; game++)
                        points += ff_random_unit(&random) < (a == 0 ? favourite : 0.5);
                    if (one_toss && a == 0) points = 2 * toss;
                    add(a, b, (uint64_t)opening, 2, split ? 1 : points);
                }
        }
        rate(PLAYERS - 1);
        covered += t.ratings[0].elo.low < truth && truth < t.ratings[0].elo.high;
    }
    return (double)covered / TRIALS;
}

static void intervals_hold_the_truth_95_times_in_100(void **state) {
    (void)state;
    expect_within(coverage(3, 0, 0), 0.92, 0.99);
    expect_within(coverage(60, 0, 0), 0.92, 0.98);
    expect_within(coverage(60, 0.6, 0), 0.92, 0.985);
    expect_within(coverage(60, 0, 0.8), 0.92, 0.98);
}

static void a_new_player_meets_its_neighbours(void **state) {
    (void)state;
    enum { OLD = 9, NEW = OLD };
    begin(OLD + 1);
    for (int i = 1; i < OLD; i++) add(i, i - 1, (uint64_t)i, 4000, 3000);
    ff_candidate_pairing candidates[OLD];
    for (int i = 0; i < OLD; i++)
        candidates[i] = (ff_candidate_pairing){.first = NEW, .second = i, .room = 3};
    ff_rating_input games = input();
    assert_ok(ff_ratings_choose(&games, candidates, OLD, 1, 20));
    assert_int_equal(candidates[OLD / 2].chosen, 1);

    add(NEW, OLD / 2, 0, 28, 27); /* three steps of 3 to 1 above the middle */
    games = input();
    assert_ok(ff_ratings_choose(&games, candidates, OLD, 3, 20));
    assert_int_equal(candidates[6].chosen + candidates[7].chosen + candidates[8].chosen, 3);
    assert_ok(ff_ratings_choose(&games, candidates, OLD, 1000, 20));
    for (int i = 0; i < OLD; i++) assert_int_equal(candidates[i].chosen, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ratings_follow_bradley_terry),
        cmocka_unit_test(a_long_chain_of_versions_adds_up),
        cmocka_unit_test(perfect_scores_are_bounds_and_leave_the_rest_alone),
        cmocka_unit_test(groups_that_never_met_have_their_own_scales),
        cmocka_unit_test(pairs_give_the_interval_of_a_match),
        cmocka_unit_test(repeated_games_add_no_certainty),
        cmocka_unit_test(intervals_hold_the_truth_95_times_in_100),
        cmocka_unit_test(a_new_player_meets_its_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
