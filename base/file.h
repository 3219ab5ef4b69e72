/* Paths, and files that appear whole or not at all. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdio.h>

enum { FF_PATH_MAX = 4096 };

FF_CHECKED ff_error *ff_path_join(char out[FF_PATH_MAX], const char *folder, const char *name);
bool ff_path_exists(const char *path);
bool ff_path_is_folder(const char *path);
/* Makes the folder and its parents. */
FF_CHECKED ff_error *ff_make_folders(const char *path);
/* `wanted` or, if that is taken, that and a number. */
FF_CHECKED ff_error *ff_unused_path(const char *wanted, char out[FF_PATH_MAX]);
/* Moves a file out of the job's way, to such a path, which `out` gets. */
FF_CHECKED ff_error *ff_set_aside(const char *path, const char *wanted, char out[FF_PATH_MAX]);
/* Removes a file or folder as far as it can, following no link. */
void ff_remove_tree(const char *path);

/* The whole file, with a zero byte after it, for the caller to free. Refuses more than `limit`. */
FF_CHECKED ff_error *ff_file_read(const char *path, size_t limit, char **data, size_t *size);

/* A file in the making: a hidden ".NAME.XXXXXX.tmp" beside its destination. Write to `stream`, or
 * let a library write to `temporary`; then commit or abandon it. */
typedef struct {
    FILE *stream;
    char path[FF_PATH_MAX], temporary[FF_PATH_MAX];
} ff_atomic_file;

/* Makes missing parent folders, and removes what a killed writer of the same file left. Refuses a
 * destination that is not a regular file. */
FF_CHECKED ff_error *ff_atomic_open(ff_atomic_file *file, const char *path);
/* Checks, syncs and renames. On failure the destination is as it was and nothing is left behind. */
FF_CHECKED ff_error *ff_atomic_commit(ff_atomic_file *file);
/* Safe to call again, and after a commit. */
void ff_atomic_abandon(ff_atomic_file *file);
FF_CHECKED ff_error *ff_file_write(const char *path, const void *data, size_t size);
/* Whether a name within a folder is that of a file in the making. */
bool ff_is_temporary_name(const char *name);
/* Removes the folder's files in the making whose writers have died: those for `name`, or with NULL
 * all. A living writer holds a lock on its file. */
void ff_remove_abandoned(const char *folder, const char *name);
