/* What the files of this folder share. */
#pragma once
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include <hdf5.h>

enum { FF_H5_OPEN_ARRAYS = 16, FF_H5_NAME_MAX = 128, FF_H5_TEXT_MAX = 1 << 20 };

/* An array that is open, and was found to be wholly stored in its file. */
typedef struct {
    char name[FF_H5_NAME_MAX];
    hid_t id;
    ff_h5_shape shape;
} ff_h5_array;

struct ff_h5 {
    hid_t id;
    char path[FF_PATH_MAX];
    ff_atomic_file pending;                /* when writing */
    ff_h5_array arrays[FF_H5_OPEN_ARRAYS]; /* the last ones read */
    unsigned arrays_opened;
};

/* FF_H5_LOCKED; holds the library to the end of the block. It must come before any use of HDF5,
 * its constants included. It may be nested. */
int ff_h5_lock(void);
void ff_h5_unlock(const int *held);
#define FF_H5_LOCKED __attribute__((cleanup(ff_h5_unlock), unused)) const int held_ = ff_h5_lock()

/* FF_HID space = ...; is closed with its block. */
static inline void ff_h5_release(const hid_t *id) {
    if (*id >= 0) H5Idec_ref(*id);
}
#define FF_HID __attribute__((cleanup(ff_h5_release))) const hid_t

/* Why the last call to HDF5 failed. Most other calls erase it. */
__attribute__((returns_nonnull)) ff_error *ff_h5_cause(void);
#define FF_H5_TRY(call)                                                                            \
    do {                                                                                           \
        if ((call) < 0) return ff_h5_cause();                                                      \
    } while (0)

hid_t ff_h5_native(ff_h5_type type);
bool ff_h5_is_number(hid_t type);

/* A name is unsafe if any step of it is a link that may lead elsewhere, or cannot be read. */
typedef enum { FF_H5_ABSENT, FF_H5_PRESENT, FF_H5_UNSAFE } ff_h5_link;
ff_h5_link ff_h5_follow(hid_t file, const char *name);

/* The file keeps it open. */
FF_CHECKED ff_error *ff_h5_open_array(ff_h5 *file, const char *name, ff_h5_array *out);
/* H5Dread, which also tells whether every number fitted the type. */
FF_CHECKED ff_error *ff_h5_transfer(hid_t array, hid_t type, hid_t memory, hid_t part, void *data,
                                    bool *all_fit);
/* Says of an error, if there is one, that the file's array is damaged. */
ff_error *ff_h5_damaged(ff_error *error, const ff_h5 *file, const char *name);
