#include "base/isa.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

enum { NOT_SELECTED = -1 };
static atomic_int selected = NOT_SELECTED;

bool ff_isa_supported(ff_isa isa) {
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("popcnt");
    if (isa == FF_ISA_AVX2) return avx2;
    if (isa == FF_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
#endif
    return isa == FF_ISA_PORTABLE;
}

const char *ff_isa_name(ff_isa isa) {
    static const char *const names[FF_ISA_COUNT] = {
        [FF_ISA_PORTABLE] = "portable", [FF_ISA_AVX2] = "avx2", [FF_ISA_AVX512] = "avx512"};
    return names[isa];
}

ff_isa ff_isa_current(void) {
    int isa = atomic_load_explicit(&selected, memory_order_relaxed);
    if (isa == NOT_SELECTED) {
        isa = FF_ISA_COUNT - 1;
        while (!ff_isa_supported((ff_isa)isa)) isa--;
        ff_isa_select((ff_isa)isa);
    }
    return (ff_isa)isa;
}

void ff_isa_select(ff_isa isa) {
    atomic_store_explicit(&selected, (int)isa, memory_order_relaxed);
}

ff_error *ff_isa_select_from_environment(void) {
    const char *name = getenv("FLIPFORGE_ISA");
    if (!name || !*name) return NULL;
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (strcasecmp(name, ff_isa_name(isa)) != 0) continue;
        if (!ff_isa_supported(isa))
            return FF_USAGE("FLIPFORGE_ISA: this processor lacks %s; unset the variable", name);
        ff_isa_select(isa);
        return NULL;
    }
    return FF_USAGE("FLIPFORGE_ISA is '%s'; use portable, avx2 or avx512", name);
}
