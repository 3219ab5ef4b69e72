/* The library's set-up and lock, and opening and closing files. */
#include "base/hdf5/private.h"
#include "base/memory.h"
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* HDF5 is one state for the whole process, and not every build of it has a lock. */
static pthread_mutex_t library_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_once_t library_started = PTHREAD_ONCE_INIT;

static void start_library(void) {
    H5dont_atexit(); /* its exit handler crashes after a failed close */
    H5PLset_loading_state(0);
}

int ff_h5_lock(void) {
    pthread_mutex_lock(&library_lock);
    pthread_once(&library_started, start_library);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* holds for this thread only */
    return 0;
}

void ff_h5_unlock(const int *held) {
    (void)held;
    pthread_mutex_unlock(&library_lock);
}

static herr_t keep_innermost(unsigned number, const H5E_error2_t *entry, void *context) {
    if (number != 0 || !entry->desc) return 0;
    static const char marker[] = "error message = '"; /* what the system said, amid much else */
    const char *system = strstr(entry->desc, marker);
    const char *text = system ? system + strlen(marker) : entry->desc;
    *(ff_error **)context = FF_FAIL("%.*s", (int)strcspn(text, system ? "'" : "\n"), text);
    return 0;
}

ff_error *ff_h5_cause(void) {
    ff_error *cause = NULL;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    H5Eclear2(H5E_DEFAULT);
    return cause ? cause : FF_FAIL("HDF5 gave no reason");
}

hid_t ff_h5_native(ff_h5_type type) {
    const hid_t types[] = {H5T_NATIVE_INT8,   H5T_NATIVE_UINT8,  H5T_NATIVE_INT16,
                           H5T_NATIVE_INT32,  H5T_NATIVE_UINT32, H5T_NATIVE_INT64,
                           H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types[type];
}

size_t ff_h5_type_size(ff_h5_type type) {
    static const uint8_t sizes[] = {1, 1, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

bool ff_h5_is_hdf5(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    char signature[8];
    bool found = false;
    for (off_t at = 0; !found && at <= 4096; at = at ? 2 * at : 512) /* after any user block */
        found =
            pread(descriptor, signature, 8, at) == 8 && !memcmp(signature, "\211HDF\r\n\32\n", 8);
    close(descriptor);
    return found;
}

static ff_error *attach(ff_h5 *file, bool create) {
    FF_H5_LOCKED;
    FF_HID access = H5Pcreate(H5P_FILE_ACCESS);
    FF_H5_TRY(H5Pset_file_locking(access, false, true)); /* finished files never change */
    if (create) {
        FF_HID creation = H5Pcreate(H5P_FILE_CREATE);
        FF_H5_TRY(H5Pset_obj_track_times(creation, false));
        /* The oldest layout in which the index of chunks has a checksum too. */
        FF_H5_TRY(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
        FF_H5_TRY(file->id = H5Fcreate(file->pending.temporary, H5F_ACC_TRUNC, creation, access));
    } else {
        FF_H5_TRY(file->id = H5Fopen(file->path, H5F_ACC_RDONLY, access));
    }
    return NULL;
}

static ff_error *begin_writing(ff_h5 *file, const char *format, int version) {
    FF_TRY(ff_atomic_open(&file->pending, file->path));
    ff_error *error = attach(file, true);
    if (error) return FF_WRAP(error, "cannot write '%s'", file->path);
    FF_TRY(ff_h5_set_text(file, "format", format));
    return ff_h5_set_integer(file, "version", (uint64_t)version);
}

static ff_error *begin_reading(ff_h5 *file, const char *format, int version) {
    if (access(file->path, R_OK) != 0) return FF_ERRNO("cannot open '%s'", file->path);
    if (!ff_h5_is_hdf5(file->path))
        return FF_FAIL("'%s' is not an HDF5 file, or is damaged", file->path);
    ff_error *error = attach(file, false);
    if (error) return FF_WRAP(error, "'%s' is damaged", file->path);
    return format ? ff_h5_expect(file, format, version) : NULL;
}

static ff_error *begin(ff_error *(*how)(ff_h5 *, const char *, int), const char *path,
                       const char *format, int version, ff_h5 **out) {
    *out = NULL;
    if (strlen(path) >= FF_PATH_MAX) return FF_FAIL("the path '%.60s...' is too long", path);
    ff_h5 *file = calloc(1, sizeof *file);
    if (!file) return FF_NO_MEMORY();
    file->id = H5I_INVALID_HID;
    snprintf(file->path, sizeof file->path, "%s", path);
    ff_error *error = how(file, format, version);
    if (error)
        ff_h5_close(file);
    else
        *out = file;
    return error;
}

ff_error *ff_h5_create(const char *path, const char *format, int version, ff_h5 **out) {
    return begin(begin_writing, path, format, version, out);
}

ff_error *ff_h5_open(const char *path, const char *format, int version, ff_h5 **out) {
    return begin(begin_reading, path, format, version, out);
}

ff_error *ff_h5_expect(ff_h5 *file, const char *format, int version) {
    if (!ff_h5_has_attribute(file, "format"))
        return FF_FAIL("'%s' is not a %s file: it names no format", file->path, format);
    FF_SCOPED char *found = NULL;
    FF_TRY(ff_h5_get_text(file, "format", &found));
    if (strcmp(FF_OWN(found), format) != 0)
        return FF_FAIL("'%s' is a %.60s file, not a %s file", file->path, found, format);
    uint64_t stored = 0;
    FF_TRY(ff_h5_get_integer(file, "version", &stored));
    if (stored <= (uint64_t)version) return NULL;
    return FF_FAIL("'%s' has format version %llu, newer than this program's %d; upgrade flipforge",
                   file->path, (unsigned long long)stored, version);
}

static ff_error *detach(ff_h5 *file) {
    if (file->id < 0) return NULL;
    FF_H5_LOCKED;
    for (size_t i = 0; i < FF_H5_OPEN_ARRAYS; i++)
        if (file->arrays[i].name[0]) H5Dclose(file->arrays[i].id);
    const hid_t id = file->id;
    file->id = H5I_INVALID_HID; /* a failed close must not be tried again */
    FF_H5_TRY(H5Fclose(id));
    return NULL;
}

ff_error *ff_h5_commit(ff_h5 *file) {
    ff_error *error = detach(file);
    if (error) return FF_WRAP(error, "cannot write '%s'", file->path);
    return ff_atomic_commit(&file->pending);
}

void ff_h5_close(ff_h5 *file) {
    if (!file) return;
    ff_error_free(detach(file));
    ff_atomic_abandon(&file->pending);
    free(file);
}
