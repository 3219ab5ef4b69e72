/* Fetching a network's rows in WebAssembly, which has no prefetch. A load does the same, but the
 * processor runs only a few hundred instructions past one that waits. So the addresses are worked
 * out first, and a loop of little else than loads then waits for many rows at once. */
#pragma once
#include "base/simd.h"
#include "eval/network.h"

#ifdef __wasm__
enum { FF_MUST_TOUCH = 1 };
#else
enum { FF_MUST_TOUCH = 0 };
#endif
enum { FF_CACHE_LINE = 64 };

/* Where in `entry_vectors` to touch a row. If it takes more than one cache line, that is the last
 * byte of the first, so that a load of two bytes fetches the next line as well. */
FF_INLINE uint32_t ff_touch_place(uint32_t entry, uint32_t stride) {
    return entry * stride | (stride > FF_CACHE_LINE ? FF_CACHE_LINE - 1 : 0);
}

FF_INLINE void ff_touch(const ff_network *network, const uint32_t *places, int count) {
    typedef uint16_t two_bytes __attribute__((aligned(1), may_alias));
    const uint8_t *rows = network->entry_vectors;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) (void)*(const volatile two_bytes *)(rows + places[i]);
}
