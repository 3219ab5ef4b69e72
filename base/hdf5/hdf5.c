/* The library's set-up and lock, and opening and closing files. */
#include "base/hdf5/private.h"
#include "base/memory.h"
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* HDF5 is one state for the whole process, and not every build of it has a lock. */
static pthread_mutex_t library_lock;
static pthread_once_t library_started = PTHREAD_ONCE_INIT;

static void start_library(void) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&library_lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    H5dont_atexit(); /* its exit handler crashes after a failed close */
    H5PLset_loading_state(0);
}

int ff_h5_lock(void) {
    pthread_once(&library_started, start_library);
    pthread_mutex_lock(&library_lock);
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
    const hid_t types[] = {[FF_H5_I8] = H5T_NATIVE_INT8,    [FF_H5_U8] = H5T_NATIVE_UINT8,
                           [FF_H5_I16] = H5T_NATIVE_INT16,  [FF_H5_I32] = H5T_NATIVE_INT32,
                           [FF_H5_U32] = H5T_NATIVE_UINT32, [FF_H5_I64] = H5T_NATIVE_INT64,
                           [FF_H5_U64] = H5T_NATIVE_UINT64, [FF_H5_F32] = H5T_NATIVE_FLOAT,
                           [FF_H5_F64] = H5T_NATIVE_DOUBLE};
    return types[type];
}

size_t ff_h5_type_size(ff_h5_type type) {
    static const uint8_t sizes[] = {
        [FF_H5_I8] = 1,  [FF_H5_U8] = 1,  [FF_H5_I16] = 2, [FF_H5_I32] = 4, [FF_H5_U32] = 4,
        [FF_H5_I64] = 8, [FF_H5_U64] = 8, [FF_H5_F32] = 4, [FF_H5_F64] = 8};
    return sizes[type];
}

#define SIGNATURE "\211HDF\r\n\32\n"
/* The signature is at the start, or after a user block whose size is a power of two. */
enum { SIGNATURE_BYTES = 8, LEAST_USER_BLOCK = 512, MOST_USER_BLOCK = 4096 };

bool ff_h5_has_signature(const void *data, size_t size) {
    for (size_t at = 0; at <= MOST_USER_BLOCK && at + SIGNATURE_BYTES <= size;
         at = at ? 2 * at : LEAST_USER_BLOCK)
        if (memcmp((const char *)data + at, SIGNATURE, SIGNATURE_BYTES) == 0) return true;
    return false;
}

bool ff_h5_is_hdf5(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    char head[MOST_USER_BLOCK + SIGNATURE_BYTES];
    const ssize_t size = read(descriptor, head, sizeof head);
    close(descriptor);
    return size > 0 && ff_h5_has_signature(head, (size_t)size);
}

static ff_error *new_file(const char *path, ff_h5 **out) {
    *out = NULL;
    if (strlen(path) >= FF_PATH_MAX) return FF_FAIL("the path '%.60s...' is too long", path);
    ff_h5 *file = *out = calloc(1, sizeof *file);
    if (!file) return FF_NO_MEMORY();
    file->id = H5I_INVALID_HID;
    snprintf(file->path, sizeof file->path, "%s", path);
    return NULL;
}

static ff_error *close_on_error(ff_error *error, ff_h5 **file) {
    if (!error) return NULL;
    ff_h5_close(*file);
    *file = NULL;
    return error;
}

/* Finished files never change, so they need no lock, which a network disk may lack. */
static hid_t unlocked_access(void) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    return access;
}

static ff_error *attach_new(ff_h5 *file) {
    FF_H5_LOCKED;
    FF_HID access = unlocked_access();
    FF_HID creation = H5Pcreate(H5P_FILE_CREATE);
    FF_H5_TRY(H5Pset_obj_track_times(creation, false));
    /* The oldest layout in which the index of chunks has a checksum too. */
    FF_H5_TRY(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    FF_H5_TRY(file->id = H5Fcreate(file->pending.temporary, H5F_ACC_TRUNC, creation, access));
    return NULL;
}

static ff_error *begin_writing(ff_h5 *file, const char *format, int version) {
    FF_TRY(ff_atomic_open(&file->pending, file->path));
    ff_error *error = attach_new(file);
    if (error) return FF_WRAP(error, "cannot write '%s'", file->path);
    FF_TRY(ff_h5_set_text(file, "format", format));
    return ff_h5_set_integer(file, "version", (uint64_t)version);
}

ff_error *ff_h5_create(const char *path, const char *format, int version, ff_h5 **out) {
    ff_error *error = new_file(path, out);
    if (!*out) return error;
    return close_on_error(begin_writing(*out, format, version), out);
}

/* Opens the image if there is one, and otherwise the file's path. */
static ff_error *attach_stored(ff_h5 *file, const void *image, size_t size) {
    FF_H5_LOCKED;
    FF_HID access = unlocked_access();
    /* HDF5 tells images apart by name, and refuses a name that a file on disk has. */
    char image_name[64];
    snprintf(image_name, sizeof image_name, "/dev/null/%p", (void *)file);
    if (image) {
        FF_H5_TRY(H5Pset_fapl_core(access, size, false));
        FF_H5_TRY(H5Pset_file_image(access, (void *)image, size));
    }
    FF_H5_TRY(file->id = H5Fopen(image ? image_name : file->path, H5F_ACC_RDONLY, access));
    return NULL;
}

static ff_error *begin_reading(ff_h5 *file, const void *image, size_t size, const char *format,
                               int version) {
    if (!(image ? ff_h5_has_signature(image, size) : ff_h5_is_hdf5(file->path)))
        return FF_FAIL("'%s' is not an HDF5 file, or is damaged", file->path);
    ff_error *error = attach_stored(file, image, size);
    /* One process cannot have a file open both with HDF5's locks and, as we do, without them. */
    if (error && strstr(error->message, "locking flag"))
        return FF_WRAP(error, "'%s' is open elsewhere in this program, as in h5py; close it first",
                       file->path);
    if (error) return FF_WRAP(error, "'%s' is damaged", file->path);
    return format ? ff_h5_expect(file, format, version) : NULL;
}

ff_error *ff_h5_open(const char *path, const char *format, int version, ff_h5 **out) {
    *out = NULL;
    if (access(path, R_OK) != 0) return FF_ERRNO("cannot open '%s'", path);
    ff_error *error = new_file(path, out);
    if (!*out) return error;
    return close_on_error(begin_reading(*out, NULL, 0, format, version), out);
}

ff_error *ff_h5_open_memory(const char *name, const void *data, size_t size, const char *format,
                            int version, ff_h5 **out) {
    ff_error *error = new_file(name, out);
    if (!*out) return error;
    return close_on_error(begin_reading(*out, data, size, format, version), out);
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
