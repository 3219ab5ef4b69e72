#include "base/isa.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

enum { NOT_SELECTED = -1 };
static atomic_int selected = NOT_SELECTED;

#ifdef FF_SEVERAL_ISAS
#include <cpuid.h>

/* The leaves of cpuid that list features, and the bits of XCR0 for the registers that the system
 * keeps for each thread. */
#define CPUID_BASIC 1U
#define CPUID_STRUCTURED 7U
#define CPUID_EXTENDED 0x80000001U
enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };

typedef struct {
    unsigned eax, ebx, ecx, edx;
} cpuid_answer;

/* Zeros for a leaf that the processor lacks. */
static cpuid_answer ask_cpuid(unsigned leaf) {
    cpuid_answer answer = {0};
    __get_cpuid_count(leaf, 0, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
    return answer;
}

static bool has_bits(unsigned word, unsigned bits) {
    return (word & bits) == bits;
}

/* Not by __builtin_cpu_supports, which needs a part of the compiler's library that zig lacks. */
static ff_isa best_isa(void) {
    if (!has_bits(ask_cpuid(CPUID_BASIC).ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT))
        return FF_ISA_PORTABLE;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    const unsigned features = ask_cpuid(CPUID_STRUCTURED).ebx;
    if (!has_bits(saved, SAVES_AVX) || !has_bits(features, bit_AVX2 | bit_BMI | bit_BMI2) ||
        !has_bits(ask_cpuid(CPUID_EXTENDED).ecx, bit_LZCNT))
        return FF_ISA_PORTABLE;
    const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512VL | bit_AVX512DQ | bit_AVX512CD;
    return has_bits(saved, SAVES_AVX512) && has_bits(features, avx512) ? FF_ISA_AVX512
                                                                       : FF_ISA_AVX2;
}

#else
static ff_isa best_isa(void) {
    return FF_ISA_PORTABLE;
}
#endif

bool ff_isa_supported(ff_isa isa) {
    return isa <= best_isa();
}

const char *ff_isa_name(ff_isa isa) {
    static const char *const names[FF_ISA_COUNT] = {
        [FF_ISA_PORTABLE] = "portable", [FF_ISA_AVX2] = "avx2", [FF_ISA_AVX512] = "avx512"};
    return names[isa];
}

ff_isa ff_isa_current(void) {
    int isa = atomic_load_explicit(&selected, memory_order_relaxed);
    if (isa == NOT_SELECTED) {
        isa = (int)best_isa();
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
