#include "eval/features.h"
#include "exchange/weights_file.h"
#include "support/random_weights.h"
#include <math.h>

static const int widths[] = {0, 32, 64}; /* 0 is the patterns model */
static const char *const built_in[] = {"default", "edax", "zebra", "egaroucid"};

static ff_pattern_set *opened(const char *name) {
    ff_pattern_set *set = NULL;
    assert_ok(ff_pattern_set_open(name, &set));
    return set;
}

static ff_board some_board(uint64_t seed) {
    return random_board(seed, (int)(seed % FF_PLIES));
}

static int64_t clamped(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

/* The formulas of eval/weights.h, from the stored parameters and nothing derived. */
static int64_t plain_patterns(const ff_weights *weights, const uint32_t *rows, int count, int ply) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    int64_t score = 0;
    for (int i = 0; i < count; i++) {
        double weight = 0;
        for (int k = 0; k < FF_BASIS; k++)
            weight += weights->coefficients[rows[i] * FF_BASIS + k] * basis[ply][k];
        score += (int64_t)floor(weight / FF_BASIS_ONE + 0.5);
    }
    return score;
}

static int64_t plain_network(const ff_network *net, const uint32_t *rows, int count, int ply) {
    const int head = ff_head(ply);
    int64_t sums[FF_MAX_WIDTH], score = net->out_bias[ply];
    for (int c = 0; c < net->width; c++) {
        sums[c] = net->bias[ply][c];
        for (int i = 0; i < count; i++) sums[c] += net->vectors[rows[i] * net->width + c];
        score += sums[c] * net->direct[ply][c];
    }
    for (int j = 0; j < FF_HIDDEN; j++) {
        int64_t unit = net->hidden_bias[head][j];
        for (int c = 0; c < net->width; c++)
            unit += clamped(sums[c], 0, FF_MAX_ACTIVE) * net->hidden[head][c][j];
        score += clamped(unit >> FF_HIDDEN_SHIFT, 0, FF_MAX_ACTIVE) * net->out[head][j];
    }
    return score >> FF_OUTPUT_SHIFT;
}

static int plain_score(const ff_weights *weights, ff_board board) {
    uint32_t rows[FF_MAX_LOOKUPS];
    const int count = ff_pattern_set_lookups(weights->set, board, rows), ply = ff_ply(board);
    for (int i = 0; i < count; i++) rows[i] = weights->set->row_of[rows[i]];
    return (int)clamped(weights->network ? plain_network(weights->network, rows, count, ply)
                                         : plain_patterns(weights, rows, count, ply),
                        -FF_MAX_SCORE, FF_MAX_SCORE);
}

/* Returns how many passes the game had. */
static int follow_game(const ff_pattern_set *set, uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    ff_features features, fresh;
    ff_features_init(&features, set, FF_START);
    int passes = 0;
    for (ff_board board = FF_START; !ff_board_is_over(board);) {
        const uint64_t moves = ff_board_moves(board);
        const int move = moves ? ff_random_bit(&random, moves) : FF_PASS;
        if (moves)
            ff_features_play(&features, &features, set, move, ff_board_flips(board, move));
        else
            ff_features_pass(&features, &features);
        passes += !moves;
        board = ff_board_play(board, move);
        ff_features_init(&fresh, set, board);
        assert_memory_equal(&features, &fresh, sizeof fresh);
        uint32_t fast[FF_MAX_LOOKUPS], plain[FF_MAX_LOOKUPS];
        const int count = ff_pattern_set_lookups(set, board, plain);
        assert_int_equal(ff_features_entries(&features, set, board, fast), count);
        assert_memory_equal(fast, plain, count * sizeof *plain);
    }
    return passes;
}

static void incremental_indices_equal_recomputed_ones(void **state) {
    (void)state;
    for (size_t i = 0; i < FF_COUNT(built_in); i++) {
        ff_pattern_set *set = opened(built_in[i]);
        int passes = 0;
        for (uint64_t seed = 0; seed < 60; seed++) passes += follow_game(set, seed);
        assert_true(passes > 5);
        ff_pattern_set_free(set);
    }
}

static void assert_symmetric(const char *set_text, int width) {
    ff_weights *weights = random_weights(set_text, width, 1);
    for (uint64_t seed = 0; seed < 300; seed++) {
        const ff_board board = some_board(seed);
        for (int symmetry = 1; symmetry < FF_SYMMETRIES; symmetry++)
            if (ff_evaluate(weights, ff_board_transform(board, symmetry)) !=
                ff_evaluate(weights, board))
                fail_msg("width %d, seed %d, symmetry %d:\n%s", width, (int)seed, symmetry,
                         set_text);
    }
    ff_weights_free(weights);
}

static void scores_are_equal_under_the_eight_symmetries(void **state) {
    (void)state;
    for (size_t w = 0; w < FF_COUNT(widths); w++)
        assert_symmetric(SMALL_SET "corners: a1 h1 a8 h8\nwheel: b1 h2 g8 a7\n", widths[w]);
    for (size_t i = 0; i < FF_COUNT(built_in); i++) {
        ff_pattern_set *set = opened(built_in[i]);
        assert_symmetric(set->text, i % 2 ? 0 : 32);
        ff_pattern_set_free(set);
    }
}

static void assert_plain(const char *set_text, int width) {
    enum { BOARDS = 400 };
    ff_weights *weights = random_weights(set_text, width, 2);
    int unclamped = 0;
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        const int score = ff_evaluate(weights, some_board(seed));
        if (score != plain_score(weights, some_board(seed)))
            fail_msg("%s, width %d, seed %d", ff_isa_name(ff_isa_current()), width, (int)seed);
        unclamped += score && abs(score) < FF_MAX_SCORE;
    }
    assert_true(unclamped > BOARDS / 2);
    ff_weights_free(weights);
}

static void every_instruction_set_scores_as_the_plain_formula(void **state) {
    (void)state;
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        for (size_t w = 0; w < FF_COUNT(widths); w++) {
            assert_plain(SMALL_SET, widths[w]);
            assert_plain("a:a1b1\nb:b1c1\nc:c1d1\nd:b2c2\ne:c2d2\nf:c3d3\ng:a1c2\nh:b1d4\n"
                         "discs\nmobility", /* the most lookups there can be */
                         widths[w]);
        }
    }
}

static void the_hash_follows_the_parameters_and_not_the_calibration(void **state) {
    (void)state;
    for (size_t w = 0; w < FF_COUNT(widths); w++) {
        ff_weights *a = random_weights(SMALL_SET, widths[w], 3);
        ff_weights *b = random_weights(SMALL_SET, widths[w], 3);
        b->calibration[b->calibration_count++] = 1;
        assert_int_equal(ff_weights_hash(a), ff_weights_hash(b));
        if (b->network)
            b->network->out_bias[FF_PLIES - 1]++;
        else
            b->coefficients[b->set->rows * FF_BASIS - 1]++;
        assert_int_not_equal(ff_weights_hash(a), ff_weights_hash(b));
        ff_weights_free(a);
        ff_weights_free(b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_indices_equal_recomputed_ones),
        cmocka_unit_test(scores_are_equal_under_the_eight_symmetries),
        cmocka_unit_test(every_instruction_set_scores_as_the_plain_formula),
        cmocka_unit_test(the_hash_follows_the_parameters_and_not_the_calibration)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
