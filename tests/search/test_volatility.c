/* The deviation that a network's channels tell. */
#include "fixtures.h"
#include "search/calibrate.h"
#include "search/error_model.h"
#include "support/random_weights.h"

enum { EMPTIES = 36 };

/* Its score is channel 0, whose rows are noise, but only once the pattern's four squares are all
 * taken. Channel 1 counts such placements, and has no say in the score. */
static ff_weights *noisy_network(void) {
    enum { WIDTH = 16, STATES = 81, EMPTY = 2 };
    ff_weights *weights = NULL;
    assert_ok(ff_weights_from_text("block: b2 c2 b3 c3\nsum 16", &weights));
    int8_t *vectors = weights->tensors.items[0].data;
    ff_random random = ff_random_stream(3, 0);
    for (int entry = 0; entry < STATES; entry++) {
        bool full = true;
        for (int digits = entry, i = 0; i < 4; i++, digits /= 3) full &= digits % 3 != EMPTY;
        int8_t *row = vectors + weights->set->row_of[entry] * WIDTH;
        row[0] = (int8_t)(full ? random_within(&random, 100) : 0);
        row[1] = full ? 100 : 0;
    }
    int16_t *direct = ff_tensors_find(&weights->tensors, "direct")->data;
    for (int ply = 0; ply < FF_PLIES; ply++) direct[ply * WIDTH] = 1024;
    ff_weights_prepare(weights);
    return weights;
}

static void the_channel_that_marks_sharp_positions_is_found(void **state) {
    (void)state;
    ff_weights *weights = noisy_network();
    ff_volatility found[2] = {0};
    for (int i = 0; i < 2; i++) {
        assert_ok(ff_search_calibrate(weights, 1, 1 + 2 * i));
        ff_volatility_of(weights, &found[i]);
    }
    assert_memory_equal(&found[0], &found[1], sizeof found[0]);
    assert_int_equal(found[0].width, 16);
    assert_int_equal(weights->calibration_count, ff_calibration_size(&weights->model));
    assert_true(found[0].slopes[1] > 0.1F);
    for (int c = 2; c < 16; c++) assert_float_equal(found[0].slopes[c], 0, 0);
    ff_weights_free(weights);
}

static uint64_t selective_nodes(const ff_weights *weights) {
    ff_search *search = make_search(weights, 14, 1);
    const ff_search_limits limits = {.depth = 5, .selective = true};
    uint64_t nodes = 0;
    for (unsigned seed = 0; seed < 10; seed++)
        nodes += ff_search_run(search, random_board(seed, EMPTIES), &limits).nodes;
    ff_search_free(search);
    return nodes;
}

static void a_volatile_position_is_pruned_less_on_every_instruction_set(void **state) {
    (void)state;
    ff_weights *weights = noisy_network();
    const ff_error_model model = ff_error_model_of(NULL);
    uint64_t nodes[2] = {0};
    for (int sharp = 0; sharp < 2; sharp++) {
        ff_volatility volatility = {.width = 16};
        volatility.slopes[1] = sharp ? 2 : -2;
        ff_error_model_store(&model, &volatility, weights);
        ff_isa_select(FF_ISA_PORTABLE);
        nodes[sharp] = selective_nodes(weights);
        for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
            if (!ff_isa_supported(isa)) continue;
            ff_isa_select(isa);
            assert_int_equal(selective_nodes(weights), nodes[sharp]);
        }
    }
    assert_true(nodes[0] < nodes[1]);
    ff_weights_free(weights);
}

static void a_volatility_that_is_unsound_is_not_used(void **state) {
    (void)state;
    ff_weights *weights = noisy_network();
    const ff_error_model model = ff_error_model_of(NULL);
    ff_volatility volatility = {.width = 16, .slopes = {NAN}};
    ff_error_model_store(&model, &volatility, weights);
    ff_volatility_of(weights, &volatility);
    assert_int_equal(volatility.width, 0);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_channel_that_marks_sharp_positions_is_found),
        cmocka_unit_test(a_volatile_position_is_pruned_less_on_every_instruction_set),
        cmocka_unit_test(a_volatility_that_is_unsound_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
