#include "exchange/sources.h"
#include <string.h>

const char *ff_source_text(const char *path) {
    for (const ff_source_file *file = ff_source_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file->text;
    return NULL;
}
