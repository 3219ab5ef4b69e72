/* The files that a list of paths stands for. */
#pragma once
#include "base/progress.h"

typedef struct {
    char *path;
    bool shard;
    bool in_folder; /* found, not named: passed over if it is not data */
} ff_data_file;

typedef struct {
    ff_data_file *items;
    size_t count, capacity;
} ff_data_files;

/* Adds the file, or the files below the folder in order of name. Hidden files and weights are
 * left out, and a folder that has shards gives only those. "-" is standard input. */
FF_CHECKED ff_error *ff_data_files_add(ff_data_files *files, const char *path,
                                       const ff_progress *progress);
void ff_data_files_free(ff_data_files *files);
