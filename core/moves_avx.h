/* core/moves.h for AVX2 and AVX-512, with one axis in each lane. Include that instead. */
#pragma once
#include <immintrin.h>

typedef uint64_t ff_lanes __attribute__((vector_size(32), may_alias));
typedef int64_t ff_signed_lanes __attribute__((vector_size(32)));

#define FF_AXIS_STEPS ((ff_lanes){1, 8, 7, 9})

FF_INLINE ff_lanes ff_lanes_of(uint64_t bits) {
    return (ff_lanes){bits, bits, bits, bits};
}

FF_INLINE uint64_t ff_lanes_union(ff_lanes lanes) {
    const __m128i half =
        _mm256_castsi256_si128((__m256i)lanes) | _mm256_extracti128_si256((__m256i)lanes, 1);
    return (uint64_t)_mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
}

FF_INLINE uint64_t ff_moves(ff_board board) {
    const ff_lanes step = FF_AXIS_STEPS, twice = step + step, mover = ff_lanes_of(board.mover);
    const ff_lanes run = ff_lanes_of(board.opponent) &
                         (ff_lanes){FF_INNER_COLUMNS, ~0ULL, FF_INNER_COLUMNS, FF_INNER_COLUMNS};
    const ff_lanes up_pairs = run & run << step, down_pairs = up_pairs >> step;
    ff_lanes up = run & mover << step, down = run & mover >> step;
    /* A run has at most six discs: two single steps, then two double ones. */
    up |= run & up << step;
    down |= run & down >> step;
    up |= up_pairs & up << twice;
    down |= down_pairs & down >> twice;
    up |= up_pairs & up << twice;
    down |= down_pairs & down >> twice;
    return ff_lanes_union(up << step | down >> step) & ~(board.mover | board.opponent);
}

/* Each ray's run ends at the nearest square that is not the opponent's. */
FF_INLINE ff_lanes ff_flips_up(ff_lanes mover, ff_lanes opponent, ff_lanes ray) {
    const ff_lanes stops = ray & ~opponent, reach = (stops ^ (stops - 1)) & ray;
    const ff_lanes run = reach & ~mover;
    return run & ~(ff_lanes)(run == reach);
}

FF_INLINE ff_lanes ff_flips_down(ff_lanes mover, ff_lanes opponent, ff_lanes ray) {
#ifdef __AVX512CD__
    const __m256i distance = _mm256_lzcnt_epi64((__m256i)(ray & ~opponent));
    const ff_lanes anchor = (ff_lanes)_mm256_srlv_epi64(_mm256_set1_epi64x(INT64_MIN), distance);
    return -(anchor & mover) & ray & opponent;
#else
    const ff_lanes step = FF_AXIS_STEPS, own = ray & mover, empty = ray & ~(mover | opponent);
    ff_lanes beyond = own | own >> step;
    beyond |= beyond >> 2 * step;
    beyond |= beyond >> 4 * step;
    return ray & ~beyond & (ff_lanes)((ff_signed_lanes)own > (ff_signed_lanes)empty);
#endif
}

FF_INLINE uint64_t ff_flips(ff_board board, int square) {
    const ff_lanes mover = ff_lanes_of(board.mover), opponent = ff_lanes_of(board.opponent);
    const ff_rays *rays = &ff_rays_from[square];
    return ff_lanes_union(ff_flips_up(mover, opponent, *(const ff_lanes *)rays->up) |
                          ff_flips_down(mover, opponent, *(const ff_lanes *)rays->down));
}
