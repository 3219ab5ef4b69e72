/* What flipforge's build provides, for its sources to compile without it. This comes first. */
#pragma once
#ifndef __GNUC__
#error "this needs the vector types of gcc or clang; on Windows, use MinGW"
#endif
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): strdup and the like, in C99 */
#endif
#include "base/isa.h"
#include <string.h>

/* The kernels are written to be unrolled and vectorised, which gcc's -O2 leaves undone. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#pragma GCC optimize("O3")
#endif

/* The headers' inline functions are not all used, and here they lie in the source file itself. */
#pragma GCC diagnostic ignored "-Wunused-function"

#if __STDC_VERSION__ < 201112L
#undef _Alignas
#define _Alignas(bytes) __attribute__((aligned(bytes)))
#endif

/* On x86-64, ffeval_avx2.c and ffeval_avx512.c build the kernels twice more, and the processor
 * chooses. Elsewhere there is one build, for the compiler's own target. So there is on Windows,
 * where gcc does not align the stack for AVX. */
#if !defined(__x86_64__) || defined(_WIN32) || defined(FFEVAL_ONE_FILE)
#undef FF_KERNEL_PICK
#define FF_KERNEL_PICK(name) (&name##_portable)
#endif
#ifndef FF_ISA_SUFFIX
#define FF_ISA_SUFFIX portable
#endif
