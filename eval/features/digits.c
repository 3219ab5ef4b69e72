#include "eval/features/digits.h"
#include "base/memory.h"

enum { NO_ROW = 0x80 };

static void fill_sums(ff_digit_reader *reader, int lane, const uint32_t values[64]) {
    for (int row = 0; row < 8; row++)
        for (unsigned subset = 1; subset < 256; subset++)
            reader->sums[row][subset][lane] = reader->sums[row][subset & (subset - 1)][lane] +
                                              values[8 * row + __builtin_ctz(subset)];
}

/* The first group begins with as many zero digits as make the last one whole. */
static void fill_groups(ff_digit_reader *reader, int lane, const ff_feature *feature,
                        int symmetry) {
    const int digits = reader->group_count * FF_LANE_DIGITS;
    for (int digit = 0; digit < digits; digit++) {
        const int i = digit - (digits - feature->length);
        const int square = i < 0 ? 0 : ff_transform_square(feature->squares[i], symmetry);
        const int group = digit / FF_LANE_DIGITS;
        reader->rows[group][lane][digit % FF_LANE_DIGITS] = (uint8_t)(i < 0 ? NO_ROW : square / 8);
        reader->column_bits[group][lane][digit % FF_LANE_DIGITS] = (uint8_t)(1 << square % 8);
    }
}

ff_digit_reader *ff_digit_reader_new(const ff_feature *feature, uint32_t base) {
    ff_digit_reader *reader = ff_table_alloc(sizeof *reader);
    if (!reader) return NULL;
    reader->group_count = (feature->length + FF_LANE_DIGITS - 1) / FF_LANE_DIGITS;
    int mirrors[FF_SYMMETRIES] = {0}; /* of each placement, so far */
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        const int placement = ff_squares_placement(feature, symmetry);
        const bool is_mirror = feature->symmetries[placement] != symmetry;
        const int lane = placement + (is_mirror ? ++mirrors[placement] * feature->placements : 0);
        uint32_t values[64];
        ff_squares_place_values(feature, symmetry, base, values);
        fill_sums(reader, lane, values);
        fill_groups(reader, lane, feature, symmetry);
    }
    return reader;
}
