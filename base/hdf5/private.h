/* What the hdf5*.c files share. */
#pragma once
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include <hdf5.h>

enum { FF_H5_OPEN_ARRAYS = 16, FF_H5_NAME_MAX = 128, FF_H5_TEXT_MAX = 1 << 20 };

struct ff_h5 {
    hid_t id;
    char path[FF_PATH_MAX];
    ff_atomic_file pending; /* when writing */
    struct ff_h5_array {    /* the last arrays read, already checked */
        char name[FF_H5_NAME_MAX];
        hid_t id;
        ff_h5_shape shape;
    } arrays[FF_H5_OPEN_ARRAYS];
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
