#include "arena/tune/spsa.h"
#include "base/random.h"
#include "support/support.h"
#include <math.h>

enum { SLOPE, PLATEAU, IDLE, PARAMETERS };
enum { PAIRS = 4000, TRIALS = 20 };
#define LEAD_PER_ELO 0.005 /* in standard deviations of a pair, as in real games */

/* One parameter has a wide peak. One has a narrow peak, and no slope far from it. */
static double elo_lost(const ff_spsa_point *point) {
    const double near_peak = exp(-pow((point->at[PLATEAU] - 0.15) / 0.2, 2));
    return 300 * pow(point->at[SLOPE] - 0.6, 2) + 100 * (1 - near_peak);
}

static double elo_lost_after_tuning(ff_spsa_point start, uint64_t seed) {
    static ff_spsa spsa;
    ff_spsa_begin(
        &spsa, &(ff_spsa_plan){.count = PARAMETERS, .start = start, .pairs = PAIRS, .seed = seed});
    ff_random random = ff_random_stream(seed, UINT64_MAX);
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        ff_spsa_point points[2];
        ff_spsa_propose(&spsa, pair, points);
        const double noise = sqrt(12) * (ff_random_unit(&random) - 0.5);
        ff_spsa_learn(&spsa, LEAD_PER_ELO * (elo_lost(&points[1]) - elo_lost(&points[0])) + noise);
    }
    const ff_spsa_point tuned = ff_spsa_estimate(&spsa);
    return elo_lost(&tuned);
}

static void most_of_the_loss_is_won_back_even_from_a_plateau(void **state) {
    (void)state;
    const ff_spsa_point wrong = {.at = {[SLOPE] = 0.05, [PLATEAU] = 0.95, [IDLE] = 0.5}};
    for (uint64_t seed = 0; seed < TRIALS; seed++)
        if (elo_lost_after_tuning(wrong, seed) > 0.2 * elo_lost(&wrong))
            fail_msg("seed %d", (int)seed);
}

static void a_good_start_is_not_spoilt(void **state) {
    (void)state;
    const ff_spsa_point best = {.at = {[SLOPE] = 0.6, [PLATEAU] = 0.15, [IDLE] = 0.5}};
    for (uint64_t seed = 0; seed < TRIALS; seed++)
        if (elo_lost_after_tuning(best, seed) > 10) fail_msg("seed %d", (int)seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_of_the_loss_is_won_back_even_from_a_plateau),
        cmocka_unit_test(a_good_start_is_not_spoilt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
