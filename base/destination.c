#include "base/destination.h"
#include "base/system/files.h"
#include <stdlib.h>
#include <string.h>

#define MARK_ATTRIBUTE "user.flipforge.export"
#define FLAT_MARK                                                                                  \
    "\211FF" /* begins the flat files of weights and books, which only exports write */
enum { STAMP_SIZE = 80 };

/* An attribute outlives a write to its file, such as `cp mine.dat eval.dat`. So it holds the size
 * and the time of the contents that were marked. */
static size_t stamp_of(const struct stat *status, char stamp[STAMP_SIZE]) {
    const struct timespec modified = ff_modified(status);
    return (size_t)snprintf(stamp, STAMP_SIZE, "%lld %lld.%09ld", (long long)status->st_size,
                            (long long)modified.tv_sec, modified.tv_nsec);
}

static bool has_marking_attribute(const char *path) {
    struct stat status;
    char expected[STAMP_SIZE];
    char found[STAMP_SIZE];
    if (stat(path, &status) != 0) return false;
    const size_t length = stamp_of(&status, expected);
    return ff_file_attribute_get(path, MARK_ATTRIBUTE, found, sizeof found) == (ssize_t)length &&
           memcmp(found, expected, length) == 0;
}

static bool has_marking_text(const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    char start[FF_MARK_REACH];
    const size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    const bool is_flat =
        size > strlen(FLAT_MARK) && memcmp(start, FLAT_MARK, strlen(FLAT_MARK)) == 0;
    return is_flat || memmem(start, size, FF_MARK, strlen(FF_MARK)) ||
           memmem(start, size, FF_PAGE_MARK, strlen(FF_PAGE_MARK));
}

bool ff_bears_mark(const char *path) {
    return has_marking_attribute(path) || has_marking_text(path);
}

ff_error *ff_export_commit(ff_atomic_file *file) {
    struct stat status;
    char stamp[STAMP_SIZE];
    /* The commit reports a write that failed. A missing mark only makes the rule stricter. */
    if (fflush(file->stream) == 0 && stat(file->temporary, &status) == 0)
        ff_file_attribute_set(file->temporary, MARK_ATTRIBUTE, stamp, stamp_of(&status, stamp));
    return ff_atomic_commit(file);
}

ff_error *ff_export_write(const char *path, const void *data, size_t size) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    fwrite(data, 1, size, file.stream);
    return ff_export_commit(&file);
}

/* By device and inode, so that no link or other spelling hides it. */
static bool is_same_file(const char *path, const struct stat *other) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

static bool is_within(const char *path, const struct stat *folder) {
    char *above = realpath(path, NULL);
    bool found = false;
    for (char *slash = NULL; above && !found && (slash = strrchr(above, '/'));) {
        *slash = '\0';
        found = is_same_file(above, folder);
    }
    free(above);
    return found;
}

static ff_error *check_against_input(const char *path, bool marked, const char *input) {
    struct stat status;
    if (!input || stat(input, &status) != 0) return NULL;
    if (is_same_file(path, &status))
        return FF_USAGE("'%s' is an input, and is never replaced; name another file", path);
    if (S_ISDIR(status.st_mode) && !marked && is_within(path, &status))
        return FF_USAGE("'%s' is part of the input '%s', and is never replaced; name another file",
                        path, input);
    return NULL;
}

ff_error *ff_destination_check(const char *path, ff_overwrite overwrite) {
    struct stat status;
    if (stat(path, &status) != 0) return NULL;
    if (!S_ISREG(status.st_mode))
        return FF_FAIL("cannot write '%s': it is not a regular file; name one", path);
    const bool marked = ff_bears_mark(path);
    for (int i = 0; i < overwrite.input_count; i++)
        FF_TRY(check_against_input(path, marked, overwrite.inputs[i]));
    if (marked || overwrite.force) return NULL;
    return FF_USAGE("'%s' exists, and bears no mark as an export or a report of flipforge; name "
                    "another file, or give --force to replace it",
                    path);
}
