#include "base/isa.h"
#include "examples.h"
#include "exchange/weights_file.h"
#include "train/assess.h"
#include <math.h>
#include <string.h>

enum { ROWS = 12000, UNSEEN = 2000 }; /* the last UNSEEN rows are never trained on */
static const int widths[] = {0, 32, 64};

static int set_up(void **state) {
    *state = examples(1, ROWS + UNSEEN);
    return 0;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static double pass(ff_trainer *trainer, const ff_position *rows, double rate, int threads) {
    double rmse = 0;
    assert_ok(ff_trainer_pass(trainer, rows, ROWS, &(ff_pass){rate, rate / 4, 7, threads}, &rmse));
    return rmse;
}

static ff_weights *rounded(const ff_trainer *trainer, int threads) {
    ff_weights *weights = NULL;
    assert_ok(ff_trainer_weights(trainer, threads, &weights));
    return weights;
}

static uint64_t hash_of(const ff_trainer *trainer, int threads) {
    ff_weights *weights = rounded(trainer, threads);
    const uint64_t hash = ff_weights_hash(weights);
    ff_weights_free(weights);
    return hash;
}

static double played_rmse(const ff_trainer *trainer, const ff_position *rows, size_t count) {
    ff_weights *weights = rounded(trainer, 1);
    double squared = 0;
    for (size_t i = 0; i < count; i++)
        squared += pow((double)ff_evaluate(weights, rows[i].board) / FF_DISC - rows[i].label, 2);
    ff_weights_free(weights);
    return sqrt(squared / (double)count);
}

static void learning_lowers_the_error_on_unseen_games_and_survives_rounding(void **state) {
    const ff_position *rows = *state;
    for (size_t w = 0; w < FF_COUNT(widths); w++) {
        ff_trainer *trainer = new_trainer(widths[w]);
        const double before = played_rmse(trainer, rows + ROWS, UNSEEN);
        for (int epoch = 0; epoch < 4; epoch++) pass(trainer, rows, 1, 1);
        assert_true(played_rmse(trainer, rows + ROWS, UNSEEN) < 0.4 * before);
        assert_float_equal(played_rmse(trainer, rows, ROWS), pass(trainer, rows, 0, 1), 0.25);
        ff_trainer_free(trainer);
    }
}

static void weights_depend_on_neither_threads_nor_instruction_set(void **state) {
    static const int threads[] = {1, 2, 3, 5};
    for (size_t w = 0; w < FF_COUNT(widths); w++) {
        uint64_t hashes[FF_COUNT(threads)];
        double errors[FF_COUNT(threads)];
        for (size_t t = 0; t < FF_COUNT(threads); t++) {
            if (ff_isa_supported(t % FF_ISA_COUNT)) ff_isa_select(t % FF_ISA_COUNT);
            ff_trainer *trainer = new_trainer(widths[w]);
            errors[t] = pass(trainer, *state, 1, threads[t]);
            hashes[t] = hash_of(trainer, threads[t]);
            ff_trainer_free(trainer);
            assert_int_equal(hashes[t], hashes[0]);
            assert_true(errors[t] == errors[0]);
        }
    }
}

static void a_restored_state_goes_on_as_the_original(void **state) {
    for (size_t w = 0; w < FF_COUNT(widths); w++) {
        ff_trainer *original = new_trainer(widths[w]), *copy = new_trainer(widths[w]);
        pass(original, *state, 1, 1);
        size_t count = 0;
        const float *saved = ff_trainer_state(original, &count);
        memcpy(ff_trainer_state(copy, &(size_t){0}), saved, count * sizeof *saved);
        assert_true(pass(original, *state, 1, 1) == pass(copy, *state, 1, 1));
        assert_int_equal(hash_of(original, 1), hash_of(copy, 1));
        ff_trainer_free(original);
        ff_trainer_free(copy);
    }
}

static void a_warm_start_scores_as_its_weights(void **state) {
    const ff_position *rows = *state;
    for (int trial = 0; trial < 4; trial++) {
        ff_weights *parent = random_weights(SMALL_SET, widths[trial % 3], 2);
        const bool imported = trial == 3; /* only tables, which are projected onto the basis */
        if (imported) {
            ff_table_free(parent->coefficients);
            parent->coefficients = NULL;
        }
        ff_trainer *trainer = NULL;
        assert_ok(ff_trainer_from(parent, &trainer));
        ff_weights *child = rounded(trainer, 1);
        for (int i = 0; i < 500; i++)
            assert_true(abs(ff_evaluate(child, rows[i].board) -
                            ff_evaluate(parent, rows[i].board)) <= (imported ? FF_DISC / 8 : 0));
        ff_weights_free(child);
        ff_weights_free(parent);
        ff_trainer_free(trainer);
    }
}

static void assessment_sums_by_phase_and_plays_passes_first(void **state) {
    (void)state;
    ff_weights *weights = NULL;
    assert_ok(ff_weights_new("corner: a1", FF_ZERO_TABLES, 0, &weights));
    for (size_t ply = 0; ply < FF_PLIES; ply++) /* two discs for whoever moves */
        weights->tables[ply * weights->set->entries + weights->set->bias_offset] = 2 * FF_DISC;
    const ff_position rows[] = {{.board = FF_START, .label = 5},
                                {.board = {2, 1}, .label = -6}, /* must pass, so scores -2 */
                                {.board = {UINT64_MAX, 0}, .label = 64}};
    ff_assessment total = {0};
    assert_ok(ff_assess(weights, rows, FF_COUNT(rows), 2, &total));
    assert_int_equal(total.all.positions, 3);
    assert_float_equal(ff_misfit_mae(&total.phases[0]), 3.5, 1e-6);
    assert_float_equal(ff_misfit_rmse(&total.phases[0]), sqrt(12.5), 1e-6);
    assert_float_equal(ff_misfit_bias(&total.phases[0]), 0.5, 1e-6);
    assert_int_equal(total.phases[FF_PHASES - 1].positions, 1);
    assert_float_equal(ff_misfit_mae(&total.all), 7.0 / 3, 1e-6);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learning_lowers_the_error_on_unseen_games_and_survives_rounding),
        cmocka_unit_test(weights_depend_on_neither_threads_nor_instruction_set),
        cmocka_unit_test(a_restored_state_goes_on_as_the_original),
        cmocka_unit_test(a_warm_start_scores_as_its_weights),
        cmocka_unit_test(assessment_sums_by_phase_and_plays_passes_first)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
