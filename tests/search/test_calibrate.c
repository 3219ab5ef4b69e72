#include "fixtures.h"
#include "search/calibrate.h"
#include "search/error_model.h"
#include <stdlib.h>
#include <string.h>

static ff_error_model fitted(int noise, int threads) {
    ff_weights *weights = make_weights(noise);
    assert_ok(ff_search_calibrate(weights, 1, threads));
    assert_true(weights->calibration_count > 0);
    const ff_error_model model = ff_error_model_of(weights);
    ff_weights_free(weights);
    return model;
}

static void the_fit_follows_the_evaluator_and_not_the_threads(void **state) {
    (void)state;
    const ff_error_model calm = fitted(20, 1), again = fitted(20, 3), noisy = fitted(600, 2);
    assert_memory_equal(&calm, &again, sizeof calm);
    assert_true(ff_error_between(&noisy, 44, 2, 6) > 1.5F * ff_error_between(&calm, 44, 2, 6));
    assert_true(ff_error_between(&calm, 44, 2, 6) > ff_error_between(&calm, 44, 4, 6));
}

static void an_unsound_model_gives_way_to_the_typical_one(void **state) {
    (void)state;
    const ff_error_model typical = ff_error_model_of(NULL);
    const float faults[] = {NAN, -1, 0, INFINITY};
    ff_weights *weights = make_weights(20);
    for (int i = 0; i < 8; i++) {
        ff_error_model model = typical;
        model.final += 1;
        ff_error_model_store(&model, NULL, weights);
        weights->calibration[i / 4 * 3] = faults[i % 4];
        model = ff_error_model_of(weights);
        assert_memory_equal(&model, &typical, sizeof model);
    }
    assert_fails(ff_search_calibrate(weights, 0, 1), "effort");
    ff_weights_free(weights);
}

static void a_model_of_the_first_version_is_still_used(void **state) {
    (void)state;
    const float stored[] = {1, 9, 20, 20, 20, 20, 20, 20, 20, 20};
    ff_weights *weights = make_weights(20);
    memcpy(weights->calibration, stored, sizeof stored);
    weights->calibration_count = sizeof stored / sizeof *stored;
    const ff_error_model model = ff_error_model_of(weights);
    assert_float_equal(model.final, 9, 0);
    /* That version gave 20 * sqrt(5 / 7 - 5 / 11) between these depths. */
    assert_float_equal(ff_error_between(&model, 40, 2, 6), 10.2, 1);
    ff_weights_free(weights);
}

/* A bonus for the side to move counts for the root at even depths, and against it at odd ones. */
static void the_swing_between_odd_and_even_depths_is_measured(void **state) {
    (void)state;
    ff_error_model models[2];
    ff_weights *weights = make_weights(20);
    for (int bonus = 0; bonus < 2; bonus++) {
        for (size_t ply = 0; ply < FF_PLIES; ply++)
            weights->tables[ply * weights->set->entries + weights->set->bias_offset] +=
                3 * FF_DISC * bonus;
        assert_ok(ff_search_calibrate(weights, 1, 1));
        models[bonus] = ff_error_model_of(weights);
    }
    assert_float_equal(models[1].swing[5] - models[0].swing[5], -6, 1);

    const atomic_bool stop = true;
    assert_fails(ff_search_calibrate_until(weights, 1, 1, &stop), "");
    const ff_error_model kept = ff_error_model_of(weights);
    assert_float_equal(kept.swing[5], models[1].swing[5], 0);
    ff_weights_free(weights);
}

static void probcut_saves_nodes_and_keeps_close_to_the_score(void **state) {
    (void)state;
    enum { BOARDS = 20 };
    ff_weights *weights = make_weights(20);
    assert_ok(ff_search_calibrate(weights, 1, 2));
    ff_search *search = make_search(weights, 16, 1);
    uint64_t nodes[2] = {0};
    int error = 0;
    for (unsigned seed = 0; seed < BOARDS; seed++) {
        int scores[2];
        for (int selective = 0; selective < 2; selective++) {
            const ff_search_limits limits = {.depth = 7, .selective = selective};
            ff_search_clear(search);
            const ff_search_result result = ff_search_run(search, random_board(seed, 40), &limits);
            nodes[selective] += result.nodes, scores[selective] = result.score;
        }
        error += abs(scores[1] - scores[0]);
    }
    assert_true(nodes[1] < nodes[0] / 2);
    assert_true(error < BOARDS * FF_DISC);
    ff_search_free(search);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_follows_the_evaluator_and_not_the_threads),
        cmocka_unit_test(an_unsound_model_gives_way_to_the_typical_one),
        cmocka_unit_test(a_model_of_the_first_version_is_still_used),
        cmocka_unit_test(the_swing_between_odd_and_even_depths_is_measured),
        cmocka_unit_test(probcut_saves_nodes_and_keeps_close_to_the_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
