/* The files that a list of paths stands for. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

typedef struct {
    char *path;
    bool shard;
    bool in_folder;       /* found, not named: passed over if it is not data */
    const char *left_out; /* why it is not read, to follow its name; NULL if it is */
} ff_data_file;

typedef struct {
    ff_data_file *items;
    size_t count, capacity;
} ff_data_files;

/* Adds the file, or the files below the folder in order of name. A folder that has shards gives
 * only those. "-" is standard input. */
FF_CHECKED ff_error *ff_data_files_add(ff_data_files *files, const char *path);
void ff_data_files_free(ff_data_files *files);

/* Whether the name is that of a README, a report, settings or the like, which sit beside data. */
bool ff_is_companion(const char *path);
/* As strcmp, but numbers count by value: v2 comes before v10. */
int ff_compare_names(const char *a, const char *b);
/* In any case; `extension` has its dot. */
bool ff_has_extension(const char *path, const char *extension);
