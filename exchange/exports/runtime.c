#include "exchange/exports/runtime.h"
#include "base/file.h"
#include "base/memory.h"
#include "exchange/exports/amalgam.h"
#include "exchange/exports/prefix.h"
#include "exchange/sources.h"

#define AVX2_TARGET "avx2,bmi,bmi2,lzcnt,popcnt"

/* As cmake/Modules.cmake builds the kernels. */
static const struct {
    const char *name, *ending, *target;
    int vector_bits;
} instruction_sets[] = {
    {.name = "avx2", .ending = "_avx2.c", .target = AVX2_TARGET, .vector_bits = 256},
    {.name = "avx512",
     .ending = "_avx512.c",
     .target = AVX2_TARGET ",avx512f,avx512bw,avx512vl,avx512dq,avx512cd",
     .vector_bits = 512}};

static void add_evaluator(ff_bytes *out, const char *prefix) {
    static const char *const built_once[] = {"bindings/runtime/standalone.c", "base/*.c",
                                             "core/*.c", "eval/*.c", "bindings/runtime/ffeval.c"};
    ff_bytes_print(out,
                   "/* The evaluation code of flipforge " FF_VERSION
                   ", joined into one file. %s.h is its interface.\n\n%s*/\n",
                   prefix, ff_source_text("LICENSE"));
    ff_amalgam amalgam = {0};
    ff_amalgam_add(&amalgam, "bindings/runtime/standalone.h");
    ff_amalgam_add(&amalgam, "eval/*.kernel.c");
    ff_bytes_add_text(&amalgam.code, "\n#ifndef FFEVAL_KERNELS_ONLY\n");
    for (size_t i = 0; i < FF_COUNT(built_once); i++) ff_amalgam_add(&amalgam, built_once[i]);
    ff_bytes_add_text(&amalgam.code, "#endif\n");
    ff_amalgam_finish(&amalgam, prefix, out);
}

static void add_kernels(ff_bytes *out, size_t set, const char *prefix) {
    char settings[FF_PATH_MAX];
    snprintf(
        settings, sizeof settings,
        "#define FF_ISA_SUFFIX %s\n#define FFEVAL_TARGET \"%s\"\n#define FFEVAL_VECTOR_BITS %d\n",
        instruction_sets[set].name, instruction_sets[set].target,
        instruction_sets[set].vector_bits);
    ff_add_with_prefix(out, settings, prefix);
    ff_add_with_prefix(out, ff_source_text("bindings/runtime/kernels.c.in"), prefix);
}

/* Releases `text`. */
static ff_error *save(const char *folder, const char *stem, const char *ending, ff_bytes *text) {
    char name[2 * FF_PREFIX_SIZE];
    snprintf(name, sizeof name, "%s%s", stem, ending);
    char path[FF_PATH_MAX];
    ff_error *error = text->failed ? FF_NO_MEMORY() : ff_path_join(path, folder, name);
    if (!error) error = ff_file_write(path, text->data, text->size);
    free(text->data);
    *text = (ff_bytes){0};
    return error;
}

ff_error *ff_export_runtime_sources(const char *folder, const char *prefix) {
    ff_bytes text = {0};
    ff_add_with_prefix(&text, ff_source_text("bindings/runtime/ffeval.h"), prefix);
    FF_TRY(save(folder, prefix, ".h", &text));
    ff_add_with_prefix(&text, ff_source_text("bindings/runtime/example.c"), prefix);
    FF_TRY(save(folder, "example", ".c", &text));
    for (size_t set = 0; set < FF_COUNT(instruction_sets); set++) {
        add_kernels(&text, set, prefix);
        FF_TRY(save(folder, prefix, instruction_sets[set].ending, &text));
    }
    add_evaluator(&text, prefix);
    return save(folder, prefix, ".c", &text);
}
