#pragma once
#include <stdint.h>

/* Scrambles 64 bits, one to one: the last step of SplitMix64. */
static inline uint64_t ff_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}
