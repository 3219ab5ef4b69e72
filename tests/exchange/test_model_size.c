/* The models that --max-size chooses. */
#include "exchange/flat_file.h"
#include "exchange/model_size.h"
#include "search/error_model.h"
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

enum { K = 1024 };

static void a_model_fits_and_uses_at_least_half_of_its_size(void **state) {
    (void)state;
    ff_model model;
    for (uint64_t bytes = 64 * (uint64_t)K; bytes <= 32 * (uint64_t)K * K; bytes += bytes / 4) {
        assert_ok(ff_model_for_size(bytes, &model));
        assert_in_range(ff_flat_size(&model), bytes / 2, bytes);
        assert_ok(ff_model_check_size(&model, ff_flat_size(&model)));
        assert_fails(ff_model_check_size(&model, ff_flat_size(&model) - 1), "--max-size");
    }
    assert_fails(ff_model_for_size(32 * (uint64_t)K, &model), "raise --max-size");
}

static void a_refusal_names_a_size_that_is_enough_and_the_likely_unit(void **state) {
    (void)state;
    ff_model model;
    bool found = true;
    assert_ok(ff_model_below(0, &model, &found));
    assert_false(found);
    const uint64_t least = ff_flat_size(&model);
    assert_ok(ff_model_for_size(least, &model));
    char needs[sizeof "needs 4294967295K"];
    snprintf(needs, sizeof needs, "needs %uK", (unsigned)((least + K - 1) / K));
    assert_fails(ff_model_for_size(least - 1, &model), needs);
    assert_fails(ff_model_for_size(256, &model), "is 256 bytes; give it a unit, as in 256K");
    assert_fails(ff_model_for_size(4, &model), "as in 4M");
}

static void the_size_is_that_of_calibrated_weights(void **state) {
    (void)state;
    ff_model model;
    ff_weights *weights = NULL;
    assert_ok(ff_model_for_size(256 * (uint64_t)K, &model));
    assert_ok(ff_weights_new(&model, &weights));
    const ff_error_model errors = ff_error_model_of(NULL);
    ff_error_model_store(&errors, &(ff_volatility){.width = model.layers.width}, weights);
    ff_bytes file = {0};
    ff_flat_write(weights, &file);
    assert_int_equal(file.size, ff_flat_size(&model));
    free(file.data);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_fits_and_uses_at_least_half_of_its_size),
        cmocka_unit_test(a_refusal_names_a_size_that_is_enough_and_the_likely_unit),
        cmocka_unit_test(the_size_is_that_of_calibrated_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
