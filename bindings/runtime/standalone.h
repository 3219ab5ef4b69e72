/* What flipforge's build provides, for its sources to compile without it. This comes first. */
#pragma once
#ifndef __GNUC__
#error "this needs the vector types of gcc or clang; on Windows, use MinGW or zig cc"
#endif
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): strdup and the like, in C99 */
#endif
#if defined(__OPTIMIZE__) && !defined(NDEBUG)
#define NDEBUG
#endif

/* The kernels are written to be unrolled and vectorised, which gcc's -O2 leaves undone. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#pragma GCC optimize("O3")
#endif
/* Fused multiply-adds would round differently on different processors. */
#ifdef __clang__
#pragma clang fp contract(off)
#elif defined(__OPTIMIZE__)
#pragma GCC optimize("fp-contract=off")
#endif

/* The headers' inline functions are not all used, and here they lie in the source file itself. */
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__ /* texts are cut short on purpose */
#pragma GCC diagnostic ignored "-Wformat-truncation"
#endif
#ifdef _WIN32 /* which has no hidden symbols, and needs none */
#pragma GCC diagnostic ignored "-Wattributes"
#endif

#ifdef FFEVAL_ONE_FILE
#define FF_ONE_ISA
#endif
#ifndef FF_ISA_SUFFIX
#define FF_ISA_SUFFIX portable
#endif
#include "base/isa.h"
#include "base/system/windows_avx.h"
#include <string.h>

#if __STDC_VERSION__ < 201112L
#undef _Alignas
#define _Alignas(bytes) __attribute__((aligned(bytes)))
#endif
