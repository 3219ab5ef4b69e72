/* Vectors of 16-bit and 32-bit integers, as wide as the including file's instruction set has.
 * Arithmetic wraps, and every operation gives the same lanes on every instruction set. */
#pragma once
#include "base/isa.h"
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#if defined(__AVX512BW__)
#define FF_VECTOR_BYTES 64
#define FF_X86(operation, a, b) _mm512_##operation((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#define FF_VECTOR_BYTES 32
#define FF_X86(operation, a, b) _mm256_##operation((__m256i)(a), (__m256i)(b))
#else
#define FF_VECTOR_BYTES 16
#ifdef __SSE2__
#define FF_X86(operation, a, b) _mm_##operation((__m128i)(a), (__m128i)(b))
#endif
#endif

enum { FF_LANES = FF_VECTOR_BYTES / 2 };

/* They may be loaded from, and stored to, any array of their element type. */
typedef uint16_t ff_v16 __attribute__((vector_size(FF_VECTOR_BYTES), aligned(2), may_alias));
typedef int16_t ff_s16 __attribute__((vector_size(FF_VECTOR_BYTES), aligned(2), may_alias));
typedef uint32_t ff_v32 __attribute__((vector_size(FF_VECTOR_BYTES), aligned(2), may_alias));
typedef int32_t ff_s32 __attribute__((vector_size(FF_VECTOR_BYTES), aligned(2), may_alias));

/* The signed products, added in adjacent pairs. */
FF_INLINE ff_v32 ff_multiply_add(ff_v16 a, ff_v16 b) {
#ifdef FF_X86
    return (ff_v32)FF_X86(madd_epi16, a, b);
#elif defined(__aarch64__)
    const int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (ff_v32)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
#elif defined(__wasm_simd128__)
    return (ff_v32)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#else
    ff_v32 sums = {0};
    for (int i = 0; i < FF_LANES; i++) sums[i / 2] += (uint32_t)((int16_t)a[i] * (int16_t)b[i]);
    return sums;
#endif
}

/* A running sum of ff_multiply_add. NEON has no such instruction, but it can multiply and
 * accumulate in one, so there the pairs are added only once, at the end. */
#ifdef __aarch64__
typedef struct {
    int32x4_t low, high;
} ff_pair_sums;

FF_INLINE void ff_accumulate_pairs(ff_pair_sums *sums, ff_v16 a, ff_v16 b) {
    sums->low = vmlal_s16(sums->low, vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    sums->high = vmlal_high_s16(sums->high, (int16x8_t)a, (int16x8_t)b);
}

FF_INLINE ff_v32 ff_pairs_summed(ff_pair_sums sums) {
    return (ff_v32)vpaddq_s32(sums.low, sums.high);
}
#else
typedef struct {
    ff_v32 pairs;
} ff_pair_sums;

FF_INLINE void ff_accumulate_pairs(ff_pair_sums *sums, ff_v16 a, ff_v16 b) {
    sums->pairs += ff_multiply_add(a, b);
}

FF_INLINE ff_v32 ff_pairs_summed(ff_pair_sums sums) {
    return sums.pairs;
}
#endif

/* The upper halves of the signed products. */
FF_INLINE ff_v16 ff_multiply_high(ff_v16 a, ff_v16 b) {
#ifdef FF_X86
    return (ff_v16)FF_X86(mulhi_epi16, a, b);
#elif defined(__aarch64__)
    const int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    const int32x4_t high = vmull_high_s16((int16x8_t)a, (int16x8_t)b);
    return vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
#else
    for (int i = 0; i < FF_LANES; i++) a[i] = (uint16_t)(((int16_t)a[i] * (int16_t)b[i]) >> 16);
    return a;
#endif
}

/* Signed sums that stop at the ends of the range. */
FF_INLINE ff_v16 ff_add_saturated(ff_v16 a, ff_v16 b) {
#ifdef FF_X86
    return (ff_v16)FF_X86(adds_epi16, a, b);
#elif defined(__aarch64__)
    return (ff_v16)vqaddq_s16((int16x8_t)a, (int16x8_t)b);
#else
    for (int i = 0; i < FF_LANES; i++) {
        const int sum = (int16_t)a[i] + (int16_t)b[i];
        const int capped = sum < INT16_MAX ? sum : INT16_MAX;
        a[i] = (uint16_t)(capped > INT16_MIN ? capped : INT16_MIN);
    }
    return a;
#endif
}

/* By how much each unsigned lane of `a` exceeds that of `b`; 0 where it does not. */
FF_INLINE ff_v16 ff_excess(ff_v16 a, ff_v16 b) {
#ifdef FF_X86
    return (ff_v16)FF_X86(subs_epu16, a, b);
#elif defined(__aarch64__)
    return (ff_v16)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
#elif defined(__wasm_simd128__)
    return (ff_v16)wasm_u16x8_sub_sat((v128_t)a, (v128_t)b);
#else
    return (a - b) & (ff_v16)(a > b);
#endif
}

/* Signed lanes held within 0 .. top. */
FF_INLINE ff_v16 ff_clamp16(ff_v16 a, int16_t top) {
    const ff_s16 zero = {0};
#ifdef FF_X86
    return (ff_v16)FF_X86(min_epi16, FF_X86(max_epi16, a, zero), zero + top);
#elif defined(__aarch64__)
    return (ff_v16)vminq_s16(vmaxq_s16((int16x8_t)a, zero), zero + top);
#elif defined(__wasm_simd128__)
    return (ff_v16)wasm_i16x8_min(wasm_i16x8_max((v128_t)a, (v128_t)zero), wasm_i16x8_splat(top));
#else
    const ff_s16 positive = (ff_s16)a & ((ff_s16)a > zero), over = positive > top;
    return (ff_v16)((positive & ~over) | (over & top));
#endif
}

FF_INLINE ff_v32 ff_clamp32(ff_s32 a, int32_t top) {
    const ff_s32 zero = {0};
#ifdef __AVX2__
    return (ff_v32)FF_X86(min_epi32, FF_X86(max_epi32, a, zero), zero + top);
#elif defined(__aarch64__)
    return (ff_v32)vminq_s32(vmaxq_s32(a, zero), zero + top);
#elif defined(__wasm_simd128__)
    return (ff_v32)wasm_i32x4_min(wasm_i32x4_max(a, zero), zero + top);
#else
    const ff_s32 positive = a & (a > zero), over = positive > top;
    return (ff_v32)((positive & ~over) | (over & top));
#endif
}

/* The sum of the lanes. */
FF_INLINE uint32_t ff_total(ff_v32 a) {
#ifdef __AVX2__
#ifdef __AVX512BW__
    const __m256i half = _mm256_add_epi32(_mm512_castsi512_si256((__m512i)a),
                                          _mm512_extracti64x4_epi64((__m512i)a, 1));
#else
    const __m256i half = (__m256i)a;
#endif
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, _MM_SHUFFLE(1, 0, 3, 2)));
    return (uint32_t)_mm_cvtsi128_si32(
        _mm_add_epi32(sum, _mm_shuffle_epi32(sum, _MM_SHUFFLE(2, 3, 0, 1))));
#elif defined(__aarch64__)
    return vaddvq_u32(a);
#else
    return a[0] + a[1] + a[2] + a[3];
#endif
}
