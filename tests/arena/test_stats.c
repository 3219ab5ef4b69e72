#include "arena/stats/elo_text.h"
#include "arena/stats/sprt.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

#define assert_near(value, expected, tolerance)                                                    \
    if (!(fabs((value) - (expected)) <= (tolerance)))                                              \
    fail_msg("%s is %.8f, not %.8f", #value, (double)(value), (double)(expected))

static double llr(const ff_tally *tally, double elo0, double elo1, bool normalized) {
    ff_sprt_state state;
    assert_ok(ff_sprt_test(&(ff_sprt){elo0, elo1, 0.05, 0.05, normalized}, tally, &state));
    assert_near(state.upper, 2.944439, 1e-6);
    assert_near(state.lower, -2.944439, 1e-6);
    return state.llr;
}

static void reference_vectors_are_reproduced(void **state) {
    (void)state;
    // clang-format off
    static const struct {
        ff_tally tally;
        double score, variance, elo, low, high, nelo, radius, los, elo0, elo1, logistic, normalized;
    } vectors[] = {
        {{.pentanomial = {34, 54, 63, 64, 75}}, 0.579310, 0.113106, 55.5798, 28.2762, 83.5830,
         57.9356, 28.2754, 0.999970, 0, 5, 1.337374, 1.301436},
        {{.pentanomial = {365, 16618, 36229, 16974, 390}}, 0.501438, 0.032420, 0.9993, 0.0763, 1.9224,
         1.9623, 1.8125, 0.983078, 0, 2, -0.005920, 2.250368},
        {{.pentanomial = {223, 9863, 21279, 10037, 246}}, 0.501321, 0.032677, 0.9176, -0.2887, 2.1240,
         1.7948, 2.3594, 0.932005, 0.5, 2.5, -3.074126, 0.406799},
        {{.pentanomial = {3, 0, 40, 0, 7}}, 0.540000, 0.048400, 27.8544, -14.5868, 71.1460,
         44.6680, 68.0961, 0.900717, 0, 10, 0.480756, 0.324061}};
    // clang-format on
    for (size_t i = 0; i < FF_COUNT(vectors); i++) {
        const ff_tally *tally = &vectors[i].tally;
        const ff_tally_figures summary = ff_tally_figures_of(tally);
        const double error = (summary.score.high - summary.score.value) / 1.959963985;
        assert_near(summary.score.value, vectors[i].score, 1e-6);
        assert_near(error * error * (double)ff_tally_pairs(tally), vectors[i].variance, 1e-6);
        assert_near(summary.elo.value, vectors[i].elo, 1e-4);
        assert_near(summary.elo.low, vectors[i].low, 1e-4);
        assert_near(summary.elo.high, vectors[i].high, 1e-4);
        assert_near(summary.normalized_elo.value, vectors[i].nelo, 1e-4);
        assert_near(summary.normalized_elo.high - summary.normalized_elo.value, vectors[i].radius,
                    1e-4);
        assert_near(summary.los, vectors[i].los, 1e-6);
        assert_false(summary.clamped);
        assert_near(llr(tally, vectors[i].elo0, vectors[i].elo1, false), vectors[i].logistic, 1e-6);
        assert_near(llr(tally, vectors[i].elo0, vectors[i].elo1, true), vectors[i].normalized,
                    1e-6);
    }
}

static void figures_without_variance_are_undefined(void **state) {
    (void)state;
    const ff_tally level = {.pentanomial = {0, 0, 100}}, rout = {.pentanomial = {10}};
    const ff_tally_figures summary = ff_tally_figures_of(&level),
                           none = ff_tally_figures_of(&(ff_tally){0});
    assert_true(summary.score.value == 0.5 && summary.elo.value == 0);
    assert_true(isnan(summary.elo.low) && isnan(summary.los) &&
                isnan(summary.normalized_elo.value));
    assert_true(isnan(none.score.value) && isnan(none.elo.value) && isnan(none.discs.value));
    assert_near(llr(&level, 0, 5, false), -1.441648, 1e-6);
    assert_near(llr(&level, 0, 5, true), -0.037540, 1e-6);
    assert_near(ff_tally_figures_of(&rout).elo.value, -1199.83, 0.01);
    assert_true(ff_tally_figures_of(&rout).clamped);
    assert_fails(ff_sprt_test(&(ff_sprt){0, 300, 0.05, 0.05, true}, &rout, &(ff_sprt_state){0}),
                 "smaller bounds");
}

static void disc_margin_leaves_out_forfeits(void **state) {
    (void)state;
    static const int margins[][2] = {{10, -4}, {-2, 2}, {18, 6}, {-8, -12}, {0, 4}, {64, -20}};
    ff_tally tally = {0};
    for (size_t i = 0; i < FF_COUNT(margins); i++)
        ff_tally_add_pair(&tally, (ff_outcome){margins[i][0], false},
                          (ff_outcome){margins[i][1], false});
    ff_tally_add_pair(&tally, (ff_outcome){-64, true}, (ff_outcome){0, false});
    const ff_estimate discs = ff_tally_figures_of(&tally).discs;
    assert_near(discs.value, 4.833333, 1e-6);
    assert_near(discs.high - discs.value, 11.503972, 1e-6);
    assert_memory_equal(tally.pentanomial, ((int64_t[]){1, 1, 3, 1, 1}), sizeof tally.pentanomial);
    assert_true(tally.wins == 6 && tally.draws == 2 && tally.losses == 6);
}

static void student_quantiles_match_the_tables(void **state) {
    (void)state;
    static const double rows[][2] = {{1, 12.706205}, {2, 4.302653},   {5, 2.570582},
                                     {30, 2.042272}, {200, 1.971896}, {1000, 1.962339}};
    for (size_t i = 0; i < FF_COUNT(rows); i++)
        assert_near(ff_student_975((int64_t)rows[i][0]), rows[i][1], 1e-6);
}

static void an_interval_of_discs_stays_on_the_board(void **state) {
    (void)state;
    ff_tally tally = {0};
    ff_tally_add_pair(&tally, (ff_outcome){60, false}, (ff_outcome){40, false});
    ff_tally_add_pair(&tally, (ff_outcome){-30, false}, (ff_outcome){10, false});
    const ff_estimate discs = ff_tally_figures_of(&tally).discs;
    assert_true(discs.low == -64 && discs.value == 20 && discs.high == 64);
}

static void a_clamp_is_never_shown_as_a_measurement(void **state) {
    (void)state;
    static const struct {
        ff_tally tally;
        const char *text;
    } cases[] = {{{.pentanomial = {34, 54, 63, 64, 75}}, "+56 (+28 to +84)"},
                 {{.pentanomial = {9, 0, 1}}, "-512 (-311 or less)"},
                 {{.pentanomial = {0, 0, 1, 0, 9}}, "+512 (+311 or more)"},
                 {{.pentanomial = {1, 0, 0, 0, 1}}, "+0 (n/a)"},
                 {{.pentanomial = {0, 0, 0, 0, 9}}, "unbounded gain"},
                 {{.pentanomial = {0}}, "n/a"}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        const ff_elo_figure figure = ff_elo_text(ff_tally_figures_of(&cases[i].tally).elo, 0);
        assert_string_equal(figure.text, cases[i].text);
    }
}

/* The share of simulated tests that accept H1, for games that are won with this chance. */
static double acceptance_rate(const ff_sprt *sprt, double score, int trials) {
    int accepted = 0;
    for (int trial = 0; trial < trials; trial++) {
        ff_random random = ff_random_stream(7, (uint64_t)trial);
        ff_tally tally = {0};
        ff_sprt_state test = {0};
        while (test.verdict == FF_UNDECIDED) {
            ff_outcome games[2] = {0};
            for (int i = 0; i < 2; i++) games[i].margin = ff_random_unit(&random) < score ? 2 : -2;
            ff_tally_add_pair(&tally, games[0], games[1]);
            assert_ok(ff_sprt_test(sprt, &tally, &test));
        }
        accepted += test.verdict == FF_H1;
    }
    return (double)accepted / trials;
}

static void sprt_errs_at_its_stated_rates(void **state) {
    (void)state;
    for (int normalized = 0; normalized < 2; normalized++) {
        const ff_sprt sprt = {0, 40, 0.05, 0.10, normalized};
        const double t = 40 * M_LN10 / 800; /* without draws, a game's deviation follows from it */
        const double better = normalized ? 0.5 + t / 2 / sqrt(1 + t * t) : 1 / (1 + pow(10, -0.1));
        const int trials = normalized ? 500 : 2000;
        const double alpha = acceptance_rate(&sprt, 0.5, trials);
        const double beta = 1 - acceptance_rate(&sprt, better, trials);
        print_message("%s: alpha %.3f, beta %.3f\n", normalized ? "normalized" : "logistic", alpha,
                      beta);
        assert_near(alpha, 0.05, 0.025);
        assert_near(beta, 0.10, 0.035);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_vectors_are_reproduced),
        cmocka_unit_test(figures_without_variance_are_undefined),
        cmocka_unit_test(disc_margin_leaves_out_forfeits),
        cmocka_unit_test(student_quantiles_match_the_tables),
        cmocka_unit_test(an_interval_of_discs_stays_on_the_board),
        cmocka_unit_test(a_clamp_is_never_shown_as_a_measurement),
        cmocka_unit_test(sprt_errs_at_its_stated_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
