/* Instruction sets. A *.kernel.c file is compiled once for each, and names its entry points with
 * FF_KERNEL(name). Callers declare them with FF_KERNEL_DECLARE and choose with FF_KERNEL_PICK. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

typedef enum { FF_ISA_PORTABLE, FF_ISA_AVX2, FF_ISA_AVX512, FF_ISA_COUNT } ff_isa;

bool ff_isa_supported(ff_isa isa);
const char *ff_isa_name(ff_isa isa);
/* The best that this processor has, unless another was selected. */
ff_isa ff_isa_current(void);
/* For start-up and tests. `isa` must be supported. */
void ff_isa_select(ff_isa isa);
/* Obeys FLIPFORGE_ISA, if it is set. */
FF_CHECKED ff_error *ff_isa_select_from_environment(void);

/* Otherwise there is only the "portable" build, which uses what the compiler's target has. */
#if defined(__x86_64__) && !defined(FF_ONE_ISA)
#define FF_SEVERAL_ISAS
#endif

#define FF_PASTE_(name, suffix) name##_##suffix
#define FF_PASTE(name, suffix) FF_PASTE_(name, suffix)
#define FF_KERNEL(name) FF_PASTE(name, FF_ISA_SUFFIX)
/* `type` is a function type, or a const struct of function pointers. */
#define FF_KERNEL_DECLARE(type, name) extern type name##_portable, name##_avx2, name##_avx512
#ifdef FF_SEVERAL_ISAS
#define FF_KERNEL_PICK(name)                                                                       \
    ((__typeof__(&name##_portable)[]){[FF_ISA_PORTABLE] = &name##_portable,                        \
                                      [FF_ISA_AVX2] = &name##_avx2,                                \
                                      [FF_ISA_AVX512] = &name##_avx512}[ff_isa_current()])
#else
#define FF_KERNEL_PICK(name) (&name##_portable)
#endif

#define FF_INLINE static inline __attribute__((always_inline))
