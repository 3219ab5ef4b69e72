#include "base/system/files.h"
#include <sys/xattr.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#ifdef __APPLE__
struct timespec ff_modified(const struct stat *status) {
    return status->st_mtimespec;
}

ssize_t ff_file_attribute_get(const char *path, const char *name, void *value, size_t size) {
    return getxattr(path, name, value, size, 0, 0);
}

bool ff_file_attribute_set(const char *path, const char *name, const void *value, size_t size) {
    return setxattr(path, name, value, size, 0, 0) == 0;
}

#else
struct timespec ff_modified(const struct stat *status) {
    return status->st_mtim;
}

ssize_t ff_file_attribute_get(const char *path, const char *name, void *value, size_t size) {
    return getxattr(path, name, value, size);
}

bool ff_file_attribute_set(const char *path, const char *name, const void *value, size_t size) {
    return setxattr(path, name, value, size, 0) == 0;
}
#endif

void ff_close_from(int lowest) {
#ifdef SYS_close_range /* Linux has it from 5.9 on */
    if (syscall(SYS_close_range, lowest, ~0U, 0) == 0) return;
#endif
    for (int descriptor = lowest, end = getdtablesize(); descriptor < end; descriptor++)
        close(descriptor);
}
