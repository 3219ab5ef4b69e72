/* NumPy's files: an .npz is a zip file with one .npy member for each array. */
#pragma once
#include "exchange/pack.h"
#include "exchange/quantise.h"

enum { FF_MAX_NPZ_ARRAYS = 128, FF_MAX_NPZ_BYTES = 1 << 30 /* unpacked */ };

/* Writing. As with any ff_zip, a failure sets `zip.out->failed`. */
void ff_npz_add_tensor(ff_zip zip, const ff_tensor *tensor);
void ff_npz_add_number(ff_zip zip, const char *name, int32_t value);
/* `text` is UTF-8. */
void ff_npz_add_text(ff_zip zip, const char *name, const char *text);

/* A file's arrays, each in row-major order and this machine's byte order. */
typedef struct {
    int count;
    ff_named_array arrays[FF_MAX_NPZ_ARRAYS];
} ff_npz;

/* Whether it is a zip file that begins with an array. */
bool ff_npz_recognised(const void *data, size_t size);
/* Close it even after an error. */
FF_CHECKED ff_error *ff_npz_read(const void *data, size_t size, ff_npz *npz);
void ff_npz_close(ff_npz *npz);

/* NULL if there is none of this name. */
const ff_named_array *ff_npz_find(const ff_npz *npz, const char *name);
/* One text as UTF-8, for the caller to free; NULL if the array is absent. */
FF_CHECKED ff_error *ff_npz_text(const ff_npz *npz, const char *name, char **text);
/* One whole number from 0 to INT32_MAX. Leaves `value` as it is if the array is absent. */
FF_CHECKED ff_error *ff_npz_number(const ff_npz *npz, const char *name, int *value);
