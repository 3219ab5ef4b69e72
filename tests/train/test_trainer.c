#include "base/isa.h"
#include "examples.h"
#include "exchange/weights_file.h"
#include "train/assess.h"
#include "train/checkpoint.h"
#include "train/replicas.h"
#include <math.h>
#include <string.h>

enum { ROWS = 12000, UNSEEN = 2000 }; /* the last UNSEEN rows are never trained on */
static const char *const shapes[] = {"linear",
                                     "sum 32",
                                     "sum 64",
                                     "sum 144\nproducts\ndense 48\ndense 16\nheads 9",
                                     "sum 64\ngroups\ndense 16",
                                     "sum 144\nphases 2\ngroups"};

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
    assert_ok(ff_trainer_pass(
        trainer, rows, ROWS,
        &(ff_pass){.rate_begin = rate, .rate_end = rate / 4, .seed = 7, .threads = threads},
        &rmse));
    return rmse;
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
    for (size_t w = 0; w < FF_COUNT(shapes); w++) {
        ff_trainer *trainer = trainer_of(SMALL_SET, shapes[w]);
        const double before = played_rmse(trainer, rows + ROWS, UNSEEN);
        for (int epoch = 0; epoch < 4; epoch++) pass(trainer, rows, 1, 1);
        assert_true(played_rmse(trainer, rows + ROWS, UNSEEN) < 0.4 * before);
        assert_float_equal(played_rmse(trainer, rows, ROWS), pass(trainer, rows, 0, 1), 0.25);
        ff_trainer_free(trainer);
    }
}

static void merged_replicas_learn_nearly_as_one_trainer_does(void **state) {
    enum { REPLICAS = 4, MERGES = 10, PART = ROWS / MERGES / REPLICAS };
    const ff_position *rows = *state;
    const ff_pass step = {.rate_begin = 0.5, .rate_end = 0.5, .seed = 7, .threads = 1};
    ff_trainer *alone = trainer_of(SMALL_SET, "sum 32");
    ff_trainer *merged = trainer_of(SMALL_SET, "sum 32");
    ff_trainer *replicas[REPLICAS] = {0};
    assert_ok(ff_trainer_pass(alone, rows, ROWS, &step, NULL));
    for (int merge = 0; merge < MERGES; merge++) {
        for (int r = 0; r < REPLICAS; r++) {
            const ff_pass own = ff_replica_pass(&step, r, REPLICAS);
            assert_ok(ff_trainer_copy(merged, &replicas[r]));
            assert_ok(ff_trainer_pass(replicas[r], rows + (merge * REPLICAS + r) * PART, PART, &own,
                                      NULL));
        }
        assert_ok(ff_replicas_merge(merged, replicas, REPLICAS, &step));
    }
    assert_true(played_rmse(merged, rows + ROWS, UNSEEN) <
                1.3 * played_rmse(alone, rows + ROWS, UNSEEN));
    for (int r = 0; r < REPLICAS; r++) ff_trainer_free(replicas[r]);
    ff_trainer_free(alone);
    ff_trainer_free(merged);
}

static void weights_depend_on_neither_threads_nor_instruction_set(void **state) {
    static const int threads[] = {1, 2, 3, 5};
    for (size_t w = 0; w < FF_COUNT(shapes); w++) {
        uint64_t hashes[FF_COUNT(threads)];
        double errors[FF_COUNT(threads)];
        for (size_t t = 0; t < FF_COUNT(threads); t++) {
            if (ff_isa_supported(t % FF_ISA_COUNT)) ff_isa_select(t % FF_ISA_COUNT);
            ff_trainer *trainer = trainer_of(SMALL_SET, shapes[w]);
            errors[t] = pass(trainer, *state, 1, threads[t]);
            hashes[t] = hash_of(trainer, threads[t]);
            ff_trainer_free(trainer);
            assert_int_equal(hashes[t], hashes[0]);
            assert_true(errors[t] == errors[0]);
        }
    }
}

/* More lookups in each corner than one run of the trainer holds, so that the runs must add up. */
static void large_groups_are_trained_as_they_play(void **state) {
    char features[FF_FEATURES_TEXT] = "";
    for (int i = 0; i < 18; i++)
        snprintf(features + strlen(features), 32, "p: %c1 %c2\n", 'b' + i % 3, 'b' + i / 3 % 3);
    ff_weights *parent = random_model_weights(features, "sum 32\ngroups", 5);
    assert_true(parent->set->groups.members[0] > 32);
    ff_trainer *trainer = NULL;
    assert_ok(ff_trainer_from(parent, &trainer));
    for (int threads = 1; threads <= 2; threads++)
        assert_float_equal(played_rmse(trainer, *state, ROWS), pass(trainer, *state, 0, threads),
                           0.05);
    ff_trainer_free(trainer);
    ff_weights_free(parent);
}

static void a_restored_state_goes_on_as_the_original(void **state) {
    for (size_t w = 0; w < FF_COUNT(shapes); w++) {
        ff_trainer *original = trainer_of(SMALL_SET, shapes[w]),
                   *copy = trainer_of(SMALL_SET, shapes[w]);
        pass(original, *state, 1, 1);
        const char *folder = scratch_file("state");
        const ff_checkpoint_part parts[] = {{"two ", 4}, {NULL, 0}, {"parts", 5}};
        assert_ok(ff_checkpoint_save(folder, 2, copy, NULL, 0));
        assert_ok(ff_checkpoint_save(folder, 3, original, parts, 3));
        assert_false(ff_path_exists(scratch_file("state/round-000002.bin")));
        ff_checkpoint found;
        assert_ok(ff_checkpoint_load(scratch_file("state"), 3, copy, NULL, &found));
        assert_int_equal(found.number, 3);
        assert_string_equal(found.attachment, "two parts");
        free(found.attachment);
        assert_true(pass(original, *state, 1, 1) == pass(copy, *state, 1, 1));
        assert_int_equal(hash_of(original, 1), hash_of(copy, 1));
        ff_trainer_free(original);
        ff_trainer_free(copy);
    }
}

static void a_damaged_checkpoint_is_refused(void **state) {
    (void)state;
    enum { HEADER = 48 };
    const char *path = scratch_file("damaged/round-000007.bin");
    ff_trainer *trainer = trainer_of("corner: a1", "linear");
    ff_checkpoint found;
    assert_ok(ff_checkpoint_save(scratch_file("damaged"), 7, trainer, NULL, 0));
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(ff_file_read(path, 1 << 20, &bytes, &size));
    for (size_t i = 0; i < size; i += i < HEADER ? 1 : 997) {
        bytes[i] ^= 4;
        assert_ok(ff_file_write(path, bytes, size));
        assert_fails(ff_checkpoint_read(path, 7, trainer, &found), "round-000007.bin");
        bytes[i] ^= 4;
    }
    assert_ok(ff_file_write(path, bytes, size - 1));
    assert_fails(ff_checkpoint_read(path, 7, trainer, &found), "cut short");
    free(bytes);
    ff_trainer_free(trainer);
}

static void assessment_sums_by_phase_and_plays_passes_first(void **state) {
    (void)state;
    ff_weights *weights = NULL;
    assert_ok(ff_weights_from_text("corner: a1\ntables", &weights));
    for (size_t ply = 0; ply < FF_PLIES; ply++) /* two discs for whoever moves */
        weights->tables[ply * weights->set->entries + weights->set->bias_offset] = 2 * FF_DISC;
    const ff_position rows[] = {{.board = FF_START, .label = 5},
                                {.board = {2, 1}, .label = -6}, /* must pass, so scores -2 */
                                {.board = {UINT64_MAX, 0}, .label = 64}};
    ff_assessment total = {0};
    assert_ok(ff_assess(weights, rows, FF_COUNT(rows), 2, &total));
    assert_int_equal(total.all.positions, 3);
    assert_float_equal(ff_score_error_mae(&total.phases[0]), 3.5, 1e-6);
    assert_float_equal(ff_score_error_rmse(&total.phases[0]), sqrt(12.5), 1e-6);
    assert_float_equal(ff_score_error_bias(&total.phases[0]), 0.5, 1e-6);
    assert_int_equal(total.phases[FF_PHASES - 1].positions, 1);
    assert_float_equal(ff_score_error_mae(&total.all), 7.0 / 3, 1e-6);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learning_lowers_the_error_on_unseen_games_and_survives_rounding),
        cmocka_unit_test(merged_replicas_learn_nearly_as_one_trainer_does),
        cmocka_unit_test(weights_depend_on_neither_threads_nor_instruction_set),
        cmocka_unit_test(large_groups_are_trained_as_they_play),
        cmocka_unit_test(a_restored_state_goes_on_as_the_original),
        cmocka_unit_test(a_damaged_checkpoint_is_refused),
        cmocka_unit_test(assessment_sums_by_phase_and_plays_passes_first)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
