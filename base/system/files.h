/* What Linux and macOS spell differently about files. */
#pragma once
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

/* When the contents last changed. */
struct timespec ff_modified(const struct stat *status);

/* Reads an extended attribute. Returns its length, or -1 if it is absent or does not fit. */
ssize_t ff_file_attribute_get(const char *path, const char *name, void *value, size_t size);
/* False where the file system has no such attributes. */
bool ff_file_attribute_set(const char *path, const char *name, const void *value, size_t size);

/* Closes every descriptor from `lowest` up. Safe between fork and exec. */
void ff_close_from(int lowest);
