/* The discs on a group of squares. An index has a base-3 digit for each square: 0 for the mover,
 * 1 for the opponent, 2 for empty. Configurations that mirror each other share one row. */
#include "eval/features/digits.h"
#include "eval/features/terms.h"
#include <string.h>

enum { PATTERN_BASE = 3 };

static bool is_mirror(const ff_feature *feature, int symmetry) {
    return ff_squares_image(feature, symmetry) == ff_squares_image(feature, 0);
}

/* The configurations that a mirror leaves as they are: each cycle of squares has one digit. */
static uint32_t count_unchanged(const ff_feature *feature, int symmetry) {
    uint32_t count = 1;
    for (uint64_t left = ff_squares_image(feature, 0); left; count *= PATTERN_BASE)
        for (uint64_t square = left & -left; left & square; square = ff_transform(square, symmetry))
            left ^= square;
    return count;
}

static ff_error *parse_pattern(ff_feature *feature, char *arguments) {
    FF_TRY(ff_squares_parse(feature, arguments));
    feature->size = ff_squares_states(feature, PATTERN_BASE);
    feature->incremental = feature->size <= UINT16_MAX;
    /* By Burnside's lemma, the rows are the mean of what each mirror leaves unchanged. */
    uint32_t unchanged = 0;
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++)
        if (is_mirror(feature, symmetry)) unchanged += count_unchanged(feature, symmetry);
    feature->rows = unchanged * (uint32_t)feature->placements / FF_SYMMETRIES;
    return NULL;
}

/* Lowers each index's `least` to the index of its image in this mirror. */
static void lower_to_mirror(const ff_feature *feature, int symmetry, uint32_t *least) {
    uint32_t values[64];
    ff_squares_place_values(feature, symmetry, PATTERN_BASE, values);
    uint8_t digits[FF_MAX_SQUARES] = {0};
    uint32_t mirror = 0;
    for (uint32_t index = 0; index < feature->size; index++) {
        if (mirror < least[index]) least[index] = mirror;
        for (int i = feature->length - 1; i >= 0; i--) { /* count up, in base 3 */
            mirror += values[feature->squares[i]];
            if (++digits[i] < PATTERN_BASE) break;
            digits[i] = 0;
            mirror -= PATTERN_BASE * values[feature->squares[i]];
        }
    }
}

static bool prepare_pattern(ff_feature *feature, uint32_t *row_of) {
    for (int symmetry = 1; symmetry < FF_SYMMETRIES; symmetry++)
        if (is_mirror(feature, symmetry)) lower_to_mirror(feature, symmetry, row_of);
    uint32_t rows = 0;
    for (uint32_t index = 0; index < feature->size; index++)
        row_of[index] = row_of[index] == index ? rows++ : row_of[row_of[index]];
    if (feature->incremental) return true;
    feature->digit_reader = ff_digit_reader_new(feature, PATTERN_BASE);
    return feature->digit_reader;
}

/* Only for patterns too long to be incremental. */
static void look_up_pattern(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    const ff_digit_planes planes = {.ones = board.opponent,
                                    .twos = ~(board.mover | board.opponent)};
    ff_image_indices found;
    ff_read_digits(feature->digit_reader, PATTERN_BASE, feature->digit_reader->group_count, planes,
                   &found);
    found += feature->offset;
    memcpy(entries, &found, sizeof found);
}

FF_FEATURE_KIND(pattern) = {.word = "pattern",
                            .about = "the discs on some squares",
                            .example = "a1 b1 a2",
                            .look_up = look_up_pattern,
                            .parse = parse_pattern,
                            .describe = ff_squares_describe,
                            .prepare = prepare_pattern};

FF_FEATURE_FORMULA(pattern) {
    const ff_term digits =
        ff_term_add_times(ff_term_bits(view->opponent), 2, ff_term_bits(view->empty));
    return ff_term_indices(digits,
                           ff_place_values_table(view, "place_values", PATTERN_BASE, false));
}
