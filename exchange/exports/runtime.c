#include "exchange/exports/runtime.h"
#include "base/memory.h"
#include "exchange/exports/prefix.h"
#include "exchange/sources.h"
#include <string.h>

/* The file's name within the export; NULL if it is no part of this format. */
static const char *name_in(const char *format, const ff_source_file *file) {
    const char *const groups[] = {"evaluator", format};
    const size_t length = strcspn(file->path, "/");
    for (size_t i = 0; i < FF_COUNT(groups); i++)
        if (strlen(groups[i]) == length && strncmp(groups[i], file->path, length) == 0)
            return file->path + length + 1;
    return NULL;
}

static ff_error *path_of(const char *folder, const char *name, const char *prefix,
                         char path[FF_PATH_MAX]) {
    ff_bytes renamed = {0};
    ff_add_with_prefix(&renamed, name, prefix);
    ff_bytes_add(&renamed, "", 1);
    ff_error *error =
        renamed.failed ? FF_NO_MEMORY() : ff_path_join(path, folder, (const char *)renamed.data);
    free(renamed.data);
    return error;
}

ff_error *ff_sources_check(const char *format, const char *folder, const char *prefix,
                           ff_overwrite overwrite) {
    for (const ff_source_file *file = ff_exported_files; file->path; file++) {
        const char *name = name_in(format, file);
        if (!name) continue;
        char path[FF_PATH_MAX];
        FF_TRY(path_of(folder, name, prefix, path));
        FF_TRY(ff_destination_check(path, overwrite));
    }
    return NULL;
}

static ff_error *write_source(const char *path, const ff_source_file *file, const char *prefix) {
    const bool is_cmake = strstr(file->path, "CMakeLists.txt");
    ff_bytes text = {0};
    ff_bytes_add_text(&text, is_cmake ? "# " FF_MARK "\n" : "/* " FF_MARK " */\n");
    ff_add_with_prefix(&text, file->text, prefix);
    /* The mark is in the text alone, so that an author who edits the file can take it out. */
    ff_error *error = text.failed ? FF_NO_MEMORY() : ff_file_write(path, text.data, text.size);
    free(text.data);
    return error;
}

ff_error *ff_sources_write(const char *format, const char *folder, const char *prefix) {
    for (const ff_source_file *file = ff_exported_files; file->path; file++) {
        const char *name = name_in(format, file);
        if (!name) continue;
        char path[FF_PATH_MAX];
        FF_TRY(path_of(folder, name, prefix, path));
        FF_TRY(write_source(path, file, prefix));
    }
    return NULL;
}
