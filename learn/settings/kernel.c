#include "learn/settings/kernel.h"
#include "base/memory.h"
#include "learn/folder/folder.h"
#include <strings.h>

/* The two share their code for our shapes of matrices. */
static const char *usual_name(const char *kernel) {
    return strcasecmp(kernel, "Zen") == 0 ? "Haswell" : kernel;
}

bool ff_kernels_agree(const char *a, const char *b) {
    return strcasecmp(usual_name(a), usual_name(b)) == 0;
}

/* OpenBLAS obeys any name that it knows, and crashes if the processor lacks the instructions. */
static const char *runnable_name(const char *kernel) {
#ifdef __x86_64__
    const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq");
    const struct {
        const char *name;
        bool runs;
    } kernels[] = {{.name = "Prescott", .runs = __builtin_cpu_supports("sse3")},
                   {.name = "Core2", .runs = __builtin_cpu_supports("ssse3")},
                   {.name = "Nehalem", .runs = __builtin_cpu_supports("sse4.2")},
                   {.name = "Sandybridge", .runs = __builtin_cpu_supports("avx")},
                   {.name = "Haswell",
                    .runs = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")},
                   {.name = "SkylakeX", .runs = avx512},
                   {.name = "Cooperlake", .runs = avx512 && __builtin_cpu_supports("avx512bf16")}};
    for (size_t i = 0; i < FF_COUNT(kernels); i++)
        if (kernels[i].runs && ff_kernels_agree(kernel, kernels[i].name)) return kernels[i].name;
#endif
    (void)kernel;
    return NULL;
}

/* On a processor newer than itself OpenBLAS takes its oldest kernel, which trains a third slower.
 */
const char *ff_kernel_faster_than(const char *chosen) {
    return ff_kernels_agree(chosen, "Prescott") ? runnable_name("Haswell") : NULL;
}

const char *ff_kernel_to_switch_to(const char *folder, const ff_settings *asked) {
    char path[FF_PATH_MAX];
    ff_manifest manifest = {0};
    /* Whatever is wrong with the folder is reported when the run opens it. */
    ff_error *error = ff_path_join(path, folder, FF_MANIFEST_FILE);
    if (!error) error = ff_manifest_read(path, &manifest);
    const char *recorded = error ? asked->blas : manifest.blas;
    ff_error_free(error);
    ff_manifest_free(&manifest);
    return ff_kernels_agree(recorded, ff_trainer_blas()) ? NULL : runnable_name(recorded);
}
