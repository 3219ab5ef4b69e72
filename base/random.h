/* Seeded random streams (SplitMix64). A stream depends on its seed and number alone. */
#pragma once
#include "base/mix.h"

#define FF_RANDOM_STEP 0x9e3779b97f4a7c15U /* 2^64 over the golden ratio */

typedef struct {
    uint64_t state;
} ff_random;

static inline ff_random ff_random_stream(uint64_t seed, uint64_t number) {
    return (ff_random){ff_mix(ff_mix(seed + FF_RANDOM_STEP) + number)};
}

static inline uint64_t ff_random_next(ff_random *random) {
    return ff_mix(random->state += FF_RANDOM_STEP);
}

/* Uniform in 0 .. bound - 1. */
static inline uint64_t ff_random_below(ff_random *random, uint64_t bound) {
    return (uint64_t)(((unsigned __int128)ff_random_next(random) * bound) >> 64);
}

/* Uniform in [0, 1), from the 53 bits that a double holds. */
static inline double ff_random_unit(ff_random *random) {
    return (double)(ff_random_next(random) >> 11) * 0x1p-53;
}

/* The index of one of the set bits, of which there must be one. */
static inline int ff_random_bit(ff_random *random, uint64_t bits) {
    for (uint64_t n = ff_random_below(random, (uint64_t)__builtin_popcountll(bits)); n; n--)
        bits &= bits - 1;
    return __builtin_ctzll(bits);
}
