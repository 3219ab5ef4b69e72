#include "exchange/exports/runtime.h"
#include "base/file.h"
#include "base/memory.h"
#include "exchange/exports/prefix.h"
#include "exchange/sources.h"

void ff_amalgam_add_evaluator(ff_amalgam *amalgam) {
    static const char *const patterns[] = {"bindings/runtime/standalone.h",
                                           "bindings/runtime/standalone.c",
                                           "base/error.c",
                                           "base/number.c",
                                           "core/*.c",
                                           "eval/*.c"};
    for (size_t i = 0; i < FF_COUNT(patterns); i++) ff_amalgam_add(amalgam, patterns[i]);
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

    ff_bytes_print(&text,
                   "/* The evaluation code of flipforge " FF_VERSION
                   ", joined into one file. %s.h is its interface.\n\n%s*/\n",
                   prefix, ff_source_text("LICENSE"));
    ff_amalgam amalgam = {0};
    ff_amalgam_add_evaluator(&amalgam);
    ff_amalgam_add(&amalgam, "bindings/runtime/ffeval.c");
    ff_amalgam_finish(&amalgam, prefix, &text);
    return save(folder, prefix, ".c", &text);
}
