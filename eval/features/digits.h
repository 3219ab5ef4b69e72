/* The indices of a group of squares in all of its eight images at once, straight from bitboards. */
#pragma once
#include "eval/features/squares.h"
#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

/* Lane p is placement p, and lanes p + placements, p + 2 * placements ... are its mirror images:
 * the same squares, read otherwise. */
typedef uint32_t ff_image_indices __attribute__((vector_size(4 * FF_SYMMETRIES), may_alias));

enum { FF_LANE_DIGITS = 4, FF_DIGIT_GROUPS = FF_MAX_SQUARES / FF_LANE_DIGITS };

struct ff_digit_reader {
    /* For a processor that shuffles bytes: each lane picks the squares of four digits at a time.
     * These take far less cache than the sums do. */
    _Alignas(64) uint8_t rows[FF_DIGIT_GROUPS][FF_SYMMETRIES][FF_LANE_DIGITS]; /* 0x80: none */
    _Alignas(64) uint8_t column_bits[FF_DIGIT_GROUPS][FF_SYMMETRIES][FF_LANE_DIGITS];
    int group_count;
    /* For any other: the place values, summed over every subset of each row of the board. */
    ff_image_indices sums[8][256];
};

/* For ff_table_free. NULL without memory. */
ff_digit_reader *ff_digit_reader_new(const ff_feature *feature, uint32_t base);

/* A square's digit is the sum of 1, 2 and 3 for being in these. */
typedef struct {
    uint64_t ones, twos, threes;
} ff_digit_planes;

#ifdef __AVX2__
/* -1 in each byte whose square is one of `squares`. */
FF_INLINE __m256i ff_pick_squares(uint64_t squares, __m256i rows, __m256i bits) {
    const __m256i picked = _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)squares), rows);
    return _mm256_cmpeq_epi8(picked & bits, bits);
}

#ifdef __AVX512BW__
/* Adds `value` to each byte whose square is one of `squares`, in the first two groups. */
FF_INLINE __m512i ff_add_where(__m512i digits, const ff_digit_reader *reader, uint64_t squares,
                               char value) {
    const __m512i picked =
        _mm512_shuffle_epi8(_mm512_set1_epi64((long long)squares), _mm512_load_si512(reader->rows));
    const __mmask64 where = _mm512_test_epi8_mask(picked, _mm512_load_si512(reader->column_bits));
    return _mm512_mask_add_epi8(digits, where, digits, _mm512_set1_epi8(value));
}

/* Two groups, the usual number, fit in one vector. */
FF_INLINE void ff_read_two_groups(const ff_digit_reader *reader, const int base,
                                  ff_digit_planes planes, ff_image_indices *indices) {
    __m512i digits = ff_add_where(_mm512_setzero_si512(), reader, planes.threes, 3);
    digits = ff_add_where(digits, reader, planes.ones, 1);
    digits = ff_add_where(digits, reader, planes.twos, 2);
    const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16((short)(base | 1 << 8)));
    const __m512i fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(base * base | 1 << 16));
    const __m256i first = _mm256_madd_epi16(_mm512_castsi512_si256(fours),
                                            _mm256_set1_epi32(base * base * base * base));
    *indices = (ff_image_indices)_mm256_add_epi32(first, _mm512_extracti64x4_epi64(fours, 1));
}
#endif

/* `base` and `groups` are the reader's, as constants where they can be. */
FF_INLINE void ff_read_digits(const ff_digit_reader *reader, const int base, const int groups,
                              ff_digit_planes planes, ff_image_indices *indices) {
#ifdef __AVX512BW__
    if (groups == 2) {
        ff_read_two_groups(reader, base, planes, indices);
        return;
    }
#endif
    const __m256i of_digits = _mm256_set1_epi16((short)(base | 1 << 8));
    const __m256i of_pairs =
        _mm256_unpacklo_epi16(_mm256_set1_epi16((short)(-base * base)), _mm256_set1_epi16(-1));
    ff_image_indices sum = {0};
    for (int g = 0; g < groups; g++) {
        const __m256i rows = _mm256_load_si256((const __m256i *)reader->rows[g]);
        const __m256i bits = _mm256_load_si256((const __m256i *)reader->column_bits[g]);
        const __m256i ones = ff_pick_squares(planes.ones, rows, bits);
        const __m256i twos = ff_pick_squares(planes.twos, rows, bits);
        const __m256i threes = ff_pick_squares(planes.threes, rows, bits);
        const __m256i twice = _mm256_add_epi8(twos, threes);
        const __m256i negated =
            _mm256_add_epi8(_mm256_add_epi8(ones, threes), _mm256_add_epi8(twice, twice));
        const __m256i four = _mm256_madd_epi16(_mm256_maddubs_epi16(of_digits, negated), of_pairs);
        sum = sum * (uint32_t)(base * base * base * base) + (ff_image_indices)four;
    }
    *indices = sum;
}
#elif defined(__wasm_simd128__)
/* The same, four images at a time. */
FF_INLINE v128_t ff_pick_squares(uint64_t squares, v128_t rows, v128_t bits) {
    return wasm_i8x16_eq(wasm_i8x16_swizzle(wasm_u64x2_splat(squares), rows) & bits, bits);
}

FF_INLINE void ff_read_digits(const ff_digit_reader *reader, const int base, const int groups,
                              ff_digit_planes planes, ff_image_indices *indices) {
    typedef int8_t bytes __attribute__((vector_size(16)));
    typedef uint16_t pairs __attribute__((vector_size(16)));
    typedef uint32_t words __attribute__((vector_size(16), may_alias));
    const v128_t of_pairs = wasm_i32x4_splat(base * base | 1 << 16);
    for (int half = 0; half < 2; half++) {
        words sum = {0};
        for (int g = 0; g < groups; g++) {
            const v128_t rows = wasm_v128_load(reader->rows[g][4 * half]);
            const v128_t bits = wasm_v128_load(reader->column_bits[g][4 * half]);
            const bytes threes = (bytes)ff_pick_squares(planes.threes, rows, bits);
            const bytes twice = (bytes)ff_pick_squares(planes.twos, rows, bits) + threes;
            const pairs digits =
                (pairs)(-(bytes)ff_pick_squares(planes.ones, rows, bits) - threes - twice - twice);
            const pairs two = digits * (uint16_t)(base << 8 | 1) >> 8; /* base * first + second */
            sum = sum * (uint32_t)(base * base * base * base) +
                  (words)wasm_i32x4_dot_i16x8((v128_t)two, of_pairs);
        }
        ((words *)indices)[half] = sum;
    }
}
#else
FF_INLINE void ff_add_place_values(const ff_digit_reader *reader, uint64_t squares,
                                   ff_image_indices *sum) {
#pragma GCC unroll 8
    for (int row = 0; row < 8; row++) *sum += reader->sums[row][squares >> 8 * row & 0xff];
}

FF_INLINE void ff_read_digits(const ff_digit_reader *reader, const int base, const int groups,
                              ff_digit_planes planes, ff_image_indices *indices) {
    (void)base;
    (void)groups;
    ff_image_indices ones = {0};
    ff_image_indices twos = {0};
    ff_image_indices threes = {0};
    ff_add_place_values(reader, planes.ones, &ones);
    ff_add_place_values(reader, planes.twos, &twos);
    ff_add_place_values(reader, planes.threes, &threes);
    *indices = ones + 2 * twos + 3 * threes;
}
#endif
