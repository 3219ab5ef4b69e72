#include "base/file.h"
#include "base/clock.h"
#include "base/random.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16, /* at once, while a tree is removed */
    FIRST_READ_BYTES = 1 << 16,
    TEMPORARY_NAME_ROOM = 32,  /* for the dots, the random part and ".tmp" */
    TEMPORARY_NAME_KEPT = 200, /* bytes of the destination's name */
    TEMPORARY_NAMES = 1 << 24,
    TEMPORARY_ATTEMPTS = 100
};

static ff_error *too_long(const char *path) {
    return FF_FAIL("the path '%.60s...' is longer than %d bytes", path, FF_PATH_MAX - 1);
}

ff_error *ff_path_join(char out[FF_PATH_MAX], const char *folder, const char *name) {
    const size_t length = strlen(folder);
    const char *slash = length && folder[length - 1] != '/' ? "/" : "";
    const int size = snprintf(out, FF_PATH_MAX, "%s%s%s", folder, slash, name);
    return size < FF_PATH_MAX ? NULL : too_long(folder);
}

bool ff_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool ff_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

ff_error *ff_make_folders(const char *path) {
    char partial[FF_PATH_MAX];
    if (!*path) return FF_USAGE("the folder's name is empty");
    FF_TRY(ff_path_join(partial, path, ""));
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, ACCESSPERMS) != 0 && !ff_path_is_folder(partial))
            return ff_path_exists(partial) ? FF_FAIL("'%s' is a file, not a folder", partial)
                                           : FF_ERRNO("cannot make the folder '%s'", partial);
        *slash = '/';
    }
    return NULL;
}

ff_error *ff_unused_path(const char *wanted, char out[FF_PATH_MAX]) {
    int length = snprintf(out, FF_PATH_MAX, "%s", wanted);
    for (int number = 2; length < FF_PATH_MAX && ff_path_exists(out); number++)
        length = snprintf(out, FF_PATH_MAX, "%s-%d", wanted, number);
    return length < FF_PATH_MAX ? NULL : FF_FAIL("cannot make '%s': the path is too long", wanted);
}

ff_error *ff_set_aside(const char *path, const char *wanted, char out[FF_PATH_MAX]) {
    FF_TRY(ff_unused_path(wanted, out));
    return rename(path, out) == 0 ? NULL : FF_ERRNO("cannot set '%s' aside", path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void ff_remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

ff_error *ff_file_read(const char *path, size_t limit, char **data, size_t *size) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    char *buffer = NULL;
    size_t used = 0;
    ff_error *error = NULL;
    for (size_t room = FIRST_READ_BYTES; !error; room = room > limit / 2 ? limit + 1 : room * 2) {
        char *larger = realloc(buffer, room + 1);
        if (!larger) {
            error = FF_NO_MEMORY();
            break;
        }
        buffer = larger;
        used += fread(buffer + used, 1, room - used, stream);
        buffer[used] = '\0';
        if (ferror(stream))
            error = FF_ERRNO("cannot read '%s'", path);
        else if (used > limit)
            error = FF_FAIL("'%s' is larger than the limit of %zu bytes", path, limit);
        else if (used < room)
            break;
    }
    fclose(stream);
    if (error) free(buffer);
    *data = error ? NULL : buffer;
    *size = used;
    return error;
}

/* Writes the folder of `path`, with its last slash, and returns the name within it. */
static const char *split(const char *path, char folder[FF_PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    if (slash)
        snprintf(folder, FF_PATH_MAX, "%.*s", (int)(slash - path + 1), path);
    else
        snprintf(folder, FF_PATH_MAX, "./");
    return slash ? slash + 1 : path;
}

#define TEMPORARY_END ".XXXXXX.tmp"

bool ff_is_temporary_name(const char *name) {
    const size_t length = strlen(name);
    if (name[0] != '.' || length <= 1 + strlen(TEMPORARY_END)) return false;
    const char *end = name + length - strlen(TEMPORARY_END);
    const size_t digits = strspn(end + 1, "0123456789abcdef");
    return *end == '.' && strcmp(end + 1 + digits, ".tmp") == 0;
}

static bool is_temporary_for(const char *temporary, const char *name) {
    const size_t kept = strnlen(name, TEMPORARY_NAME_KEPT);
    return strlen(temporary) == 1 + kept + strlen(TEMPORARY_END) &&
           strncmp(temporary + 1, name, kept) == 0;
}

void ff_remove_abandoned(const char *folder, const char *name) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        if (!ff_is_temporary_name(entry->d_name)) continue;
        if (name && !is_temporary_for(entry->d_name, name)) continue;
        const int file = openat(dirfd(listing), entry->d_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
        if (file < 0) continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(listing), entry->d_name, 0);
        close(file);
    }
    closedir(listing);
}

/* False if another process took the new file for abandoned, in the moment before it was locked. */
static bool hold(const ff_atomic_file *file) {
    if (flock(fileno(file->stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    return ff_path_exists(file->temporary);
}

ff_error *ff_atomic_open(ff_atomic_file *file, const char *path) {
    file->stream = NULL;
    if (strlen(path) + TEMPORARY_NAME_ROOM >= FF_PATH_MAX) return too_long(path);
    char folder[FF_PATH_MAX];
    const char *name = split(path, folder);
    struct stat status;
    if (!*name || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return FF_FAIL("cannot write '%s': it is not a regular file; name one", path);
    FF_TRY(ff_make_folders(folder));
    ff_remove_abandoned(folder, name);
    snprintf(file->path, sizeof file->path, "%s", path);
    ff_random random = ff_random_stream((uint64_t)getpid(), (uint64_t)(ff_now() * 1e9));
    for (int attempt = 0; attempt < TEMPORARY_ATTEMPTS && !file->stream; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%s.%.*s.%06x.tmp", folder,
                 TEMPORARY_NAME_KEPT, name, (unsigned)ff_random_below(&random, TEMPORARY_NAMES));
        file->stream = fopen(file->temporary, "wbxe");
        if (!file->stream && errno != EEXIST) break;
        if (file->stream && !hold(file)) ff_atomic_abandon(file);
    }
    return file->stream ? NULL : FF_ERRNO("cannot write '%s'", path);
}

ff_error *ff_atomic_commit(ff_atomic_file *file) {
    ff_error *error = NULL;
    if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0)
        error = ff_error_from_errno();
    if (!error && rename(file->temporary, file->path) != 0) error = ff_error_from_errno();
    fclose(file->stream); /* only now, since it drops the lock; all was written before */
    file->stream = NULL;
    if (error) {
        unlink(file->temporary);
        return FF_WRAP(error, "cannot write '%s'", file->path);
    }
    char folder[FF_PATH_MAX];
    split(file->path, folder);
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) { /* some file systems cannot sync a folder; the file itself is whole */
        fsync(descriptor);
        close(descriptor);
    }
    return NULL;
}

void ff_atomic_abandon(ff_atomic_file *file) {
    if (!file->stream) return;
    fclose(file->stream);
    file->stream = NULL;
    unlink(file->temporary);
}

ff_error *ff_file_write(const char *path, const void *data, size_t size) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    fwrite(data, 1, size, file.stream);
    return ff_atomic_commit(&file);
}
