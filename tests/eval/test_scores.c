#define FF_ISA_SUFFIX portable /* the set that this file is compiled for */
#include "eval/features/squares.h"
#include "eval/indices.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "support/random_weights.h"
#include <math.h>

/* Each unrolled kernel, and each remainder that the general one can be left with. */
static const char *const all_layers[] = {"linear",
                                         "sum 16",
                                         "sum 32",
                                         "sum 64",
                                         "sum 96",
                                         "sum 128",
                                         "sum 80\nheads 1",
                                         "sum 48\nproducts\ndense 48\ndense 16\nheads 7",
                                         "sum 160\ndense 16\ndense 128\ndense 32\nheads 61",
                                         "sum 240\nproducts",
                                         "sum 192",
                                         "sum 256",
                                         "sum 32\ngroups\ndense 16",
                                         "sum 64\ngroups\ndense 16\nphases 3",
                                         "sum 16\ngroups",
                                         "sum 80\ngroups\nproducts",
                                         "sum 160\ngroups",
                                         "sum 48\nphases 15"};

/* More placements than two banks of lanes hold. */
#define EIGHT(row)                                                                                 \
    "a:b" row "c" row "\nb:b" row "d" row "\nc:c" row "d" row "\nd:b" row "c" row "d" row "\n"
#define WIDE_SET EIGHT("1") EIGHT("2") EIGHT("3") EIGHT("4") "e: a1 b1\nf: a1 c1\nmobility"

static ff_board some_board(uint64_t seed) {
    return random_board(seed, (int)(seed % FF_PLIES));
}

static int64_t clamped(int64_t value, int64_t low, int64_t high) {
    if (value < low) return low;
    return value > high ? high : value;
}

static int64_t at(const ff_weights *weights, const char *tensor, int64_t index) {
    return ff_tensor_at(ff_tensors_find(&weights->tensors, tensor), (size_t)index);
}

/* The formulas of eval/weights.h and eval/network.h, from the tensors and nothing derived. */
static int64_t plain_linear(const ff_weights *weights, const uint32_t *rows, int ply) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    int64_t score = 0;
    for (int i = 0; i < weights->set->lookups; i++) {
        int64_t weight = 0;
        for (int k = 0; k < FF_BASIS; k++)
            weight += at(weights, "coefficients", rows[i] * FF_BASIS + k) * basis[ply][k];
        score += (int64_t)floor((double)weight / FF_BASIS_ONE + 0.5);
    }
    return score;
}

static void add_matrix(const ff_weights *weights, const char *name, int head, const int64_t *inputs,
                       int64_t *totals) {
    const ff_tensor *matrix = ff_tensors_find(&weights->tensors, name);
    for (size_t i = 0; i < matrix->shape[1]; i++)
        for (size_t j = 0; j < matrix->shape[2]; j++)
            totals[j] += inputs[i] *
                         ff_tensor_at(matrix, (head * matrix->shape[1] + i) * matrix->shape[2] + j);
}

/* By where the middle of each placement lies: 3 by 3 places, of which the centre is no group. */
static int64_t plain_sum(const ff_weights *weights, const uint32_t *rows, int ply, int channel) {
    const ff_layers *layers = &weights->model.layers;
    const ff_feature_list *list = &weights->set->features;
    const int64_t first =
        (int64_t)((ply < 59 ? ply : 59) * layers->phases / 60) * weights->set->rows;
    int64_t parts[9] = {0};
    for (const ff_feature *f = list->items; f < list->items + list->count; f++)
        for (int p = 0; p < f->placements; p++) {
            double x = 0;
            double y = 0;
            for (int i = 0; i < f->length; i++) {
                const int square = ff_transform_square(f->squares[i], f->symmetries[p]);
                x += (square & 7) - 3.5;
                y += (square >> 3) - 3.5;
            }
            parts[4 + (x > 0) - (x < 0) + 3 * ((y > 0) - (y < 0))] +=
                ff_tensor_at(&weights->tensors.items[0],
                             (first + rows[f->first_lookup + p]) * layers->width + channel);
        }
    int64_t sum = 0;
    for (int place = 0; place < 9; place++)
        if (!layers->grouped || channel % 2 == 0 || place == 4 || parts[place] > 0)
            sum += parts[place];
    return sum;
}

static int64_t plain_network(const ff_weights *weights, const uint32_t *rows, int ply) {
    const ff_layers *layers = &weights->model.layers;
    const int width = layers->width;
    const int head = (ply < 59 ? ply : 59) / layers->head_plies;
    int64_t values[FF_MAX_WIDTH] = {0};
    int64_t products[FF_MAX_WIDTH / 2] = {0};
    int64_t score = at(weights, "out_bias", ply);
    for (int c = 0; c < width; c++) {
        const int64_t sum = at(weights, "bias", ply * width + c) + plain_sum(weights, rows, ply, c);
        score += sum * at(weights, "direct", ply * width + c);
        values[c] = clamped(sum, 0, FF_MAX_ACTIVE);
        const int64_t factor = clamped(sum, -FF_MAX_ACTIVE, FF_MAX_ACTIVE);
        products[c / 2] = c % 2 ? products[c / 2] * factor >> 8 : factor;
    }
    int units = 0;
    for (int layer = 0; layer < layers->dense_count; layer++) {
        units = layers->units[layer];
        int64_t totals[FF_MAX_UNITS] = {0};
        add_matrix(weights, ff_dense_name(layer), head, values, totals);
        if (!layer && layers->activations >> FF_ACTIVATION_products & 1)
            add_matrix(weights, "products", head, products, totals);
        for (int j = 0; j < units; j++) {
            totals[j] += at(weights, ff_dense_bias_name(layer), head * units + j);
            values[j] = clamped(totals[j] >> FF_DENSE_SHIFT, 0, FF_MAX_ACTIVE);
        }
    }
    for (int j = 0; j < units; j++) score += values[j] * at(weights, "out", head * units + j);
    return score >> FF_OUTPUT_SHIFT;
}

static uint32_t plain_index(const ff_feature *pattern, int placement, ff_board board) {
    uint32_t index = 0;
    for (int i = 0; i < pattern->length; i++) {
        const int square = ff_transform_square(pattern->squares[i], pattern->symmetries[placement]);
        index = 3 * index + (board.mover >> square & 1 ? 0 : 2 - (board.opponent >> square & 1));
    }
    return index;
}

static uint32_t plain_moves_row(const ff_feature *feature, int placement, ff_board board) {
    const uint64_t moves = ff_moves(board);
    const uint64_t replies = ff_moves(ff_board_pass(board));
    uint32_t least = UINT32_MAX;
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        if (ff_squares_placement(feature, symmetry) != placement) continue;
        uint32_t index = 0;
        for (int i = 0; i < feature->length; i++) {
            const int square = ff_transform_square(feature->squares[i], symmetry);
            index = 6 * index + 4 * (board.mover >> square & 1) +
                    5 * (board.opponent >> square & 1) + (moves >> square & 1) +
                    2 * (replies >> square & 1);
        }
        if (index < least) least = index;
    }
    if (feature->size == ff_squares_states(feature, 6)) return least;
    return (uint32_t)((uint64_t)(least * 0x9e3779b1U) * feature->size >> 32);
}

static int plain_score(const ff_weights *weights, ff_board board) {
    const ff_feature_set *set = weights->set;
    uint32_t rows[FF_ENTRIES_ROOM];
    ff_feature_set_look_up(set, board, rows);
    for (const ff_feature *f = set->features.items; f < set->features.items + set->features.count;
         f++)
        for (int p = 0; p < f->placements && f->length; p++)
            assert_int_equal(rows[f->first_lookup + p] - f->offset,
                             f->kind == FF_KIND_moves ? plain_moves_row(f, p, board)
                                                      : plain_index(f, p, board));
    for (int i = 0; i < set->lookups; i++) rows[i] = set->row_of[rows[i]];
    const int64_t score = weights->network ? plain_network(weights, rows, ff_ply(board))
                                           : plain_linear(weights, rows, ff_ply(board));
    return (int)clamped(score, -FF_MAX_SCORE, FF_MAX_SCORE);
}

/* Returns how many passes the game had. */
static int follow_game(const ff_weights *weights, uint64_t seed) {
    const ff_feature_set *set = weights->set;
    ff_random random = ff_random_stream(seed, 0);
    ff_indices indices;
    ff_indices_init(&indices, set, FF_START);
    int passes = 0;
    for (ff_board board = FF_START; !ff_board_is_over(board);) {
        const uint64_t moves = ff_board_moves(board);
        const int move = moves ? ff_random_bit(&random, moves) : FF_PASS;
        if (moves)
            ff_indices_play(&indices, &indices, set, move, ff_board_flips(board, move));
        else
            ff_indices_pass(&indices, &indices, set);
        passes += !moves;
        board = ff_board_play(board, move);
        ff_indices fresh;
        ff_indices_init(&fresh, set, board);
        assert_memory_equal(&indices, &fresh, set->bank_count * sizeof *fresh.banks);
        assert_int_equal(ff_indices_score(&indices, weights, board), ff_evaluate(weights, board));
    }
    return passes;
}

static void incremental_indices_equal_recomputed_ones(void **state) {
    (void)state;
    const char *const sets[] = {RICH_SET, WIDE_SET};
    for (size_t i = 0; i < FF_COUNT(sets); i++) {
        ff_weights *weights = random_weights(sets[i], 16, 1);
        int passes = 0;
        for (uint64_t seed = 0; seed < 60; seed++) passes += follow_game(weights, seed);
        assert_true(passes > 5);
        ff_weights_free(weights);
    }
}

static void assert_symmetric(const char *features, const char *layers) {
    ff_weights *weights = random_model_weights(features, layers, 1);
    for (uint64_t seed = 0; seed < 300; seed++) {
        const ff_board board = some_board(seed);
        for (int symmetry = 1; symmetry < FF_SYMMETRIES; symmetry++)
            if (ff_evaluate(weights, ff_board_transform(board, symmetry)) !=
                ff_evaluate(weights, board))
                fail_msg("%s, seed %d, symmetry %d:\n%s", layers, (int)seed, symmetry, features);
    }
    ff_weights_free(weights);
}

static void scores_are_equal_under_the_eight_symmetries(void **state) {
    (void)state;
    assert_symmetric(RICH_SET "corners: a1 h1 a8 h8\nwheel: b1 h2 g8 a7\n", "linear");
    assert_symmetric(RICH_SET "wheel: moves b1 h2 g8 a7\n", "sum 32");
    assert_symmetric(RICH_SET "wheel: b1 h2 g8 a7\naskew: a1 c2 h2\nlevel: a1 f2 g2 c1 f1 d2\n",
                     "sum 32\ngroups");
    const char *const built_in[] = {"network", "edax", "zebra", "egaroucid"};
    for (size_t i = 0; i < FF_COUNT(built_in); i++) {
        ff_model model;
        assert_ok(ff_model_open(built_in[i], &model));
        assert_symmetric(model.features, i % 2 ? "linear" : "sum 16");
    }
}

static void assert_plain(const char *features, const char *layers) {
    enum { BOARDS = 2 * FF_PLIES };
    ff_weights *weights = random_model_weights(features, layers, 2);
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        int unclamped = 0;
        for (uint64_t seed = 0; seed < BOARDS; seed++) {
            const int score = ff_evaluate(weights, some_board(seed));
            if (score != plain_score(weights, some_board(seed)))
                fail_msg("%s, seed %d, with\n%s", ff_isa_name(isa), (int)seed, layers);
            unclamped += score && abs(score) < FF_MAX_SCORE;
        }
        assert_true(unclamped > BOARDS / 2);
    }
    ff_weights_free(weights);
}

static void every_instruction_set_scores_as_the_plain_formula(void **state) {
    (void)state;
    for (size_t i = 0; i < FF_COUNT(all_layers); i++) {
        assert_plain(i < 3 ? RICH_SET : SMALL_SET, all_layers[i]);
        assert_plain(WIDE_SET, all_layers[i]);
    }
}

static void the_hash_follows_every_tensor_and_not_the_calibration(void **state) {
    (void)state;
    for (size_t i = 0; i < FF_COUNT(all_layers); i++) {
        ff_weights *weights = random_model_weights(SMALL_SET, all_layers[i], 3);
        uint64_t hash = ff_weights_hash(weights);
        weights->calibration[weights->calibration_count++] = 1;
        assert_int_equal(ff_weights_hash(weights), hash);
        for (int t = 0; t < weights->tensors.count; t++) {
            const ff_tensor *tensor = &weights->tensors.items[t];
            const size_t last = ff_tensor_count(tensor) - 1;
            ff_tensor_set(tensor, last, ff_tensor_at(tensor, last) ^ 1);
            assert_int_not_equal(ff_weights_hash(weights), hash);
            hash = ff_weights_hash(weights);
        }
        assert_ok(ff_weights_save(weights, scratch_file("weights.h5")));
        ff_weights_free(weights);
        assert_ok(ff_weights_open(scratch_file("weights.h5"), &weights));
        assert_int_equal(ff_weights_hash(weights), hash);
        ff_weights_free(weights);
    }
}

static void a_model_beyond_the_memory_is_refused_with_its_size(void **state) {
    (void)state;
    ff_model model;
    assert_ok(ff_model_parse("a: a1\nsum 256", &model));
    model.rows = model.entries = UINT32_MAX; /* more than any text gives, for any machine */
    ff_weights *weights = NULL;
    assert_fails(ff_weights_new(&model, &weights), "this model needs 2113537M of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_indices_equal_recomputed_ones),
        cmocka_unit_test(scores_are_equal_under_the_eight_symmetries),
        cmocka_unit_test(every_instruction_set_scores_as_the_plain_formula),
        cmocka_unit_test(the_hash_follows_every_tensor_and_not_the_calibration),
        cmocka_unit_test(a_model_beyond_the_memory_is_refused_with_its_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
