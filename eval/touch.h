/* Fetching a network's rows in WebAssembly, which has no prefetch. A load does the same, but the
 * processor runs only a few hundred instructions past one that waits. So the addresses are worked
 * out first, and a loop of little else than loads then waits for many rows at once. */
#pragma once
#include "base/simd.h"

#ifdef __wasm__
enum { FF_MUST_TOUCH = 1 };
#else
enum { FF_MUST_TOUCH = 0 };
#endif
enum { FF_CACHE_LINE = 64 };

/* `places` is room for as many numbers as there are entries. */
FF_INLINE void ff_touch_rows(const uint8_t *rows, size_t row_bytes, const uint32_t *entries,
                             int count, uint32_t *restrict places) {
    typedef uint16_t two_bytes __attribute__((aligned(1), may_alias));
    const uint32_t stride = (uint32_t)row_bytes;
    /* A load that begins at the last byte of a cache line fetches the next line as well. */
    const uint32_t to_line_end = stride > FF_CACHE_LINE ? FF_CACHE_LINE - 1 : 0;
    for (int i = 0; i < count; i++) places[i] = entries[i] * stride | to_line_end;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) (void)*(const volatile two_bytes *)(rows + places[i]);
}
