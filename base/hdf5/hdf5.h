/* HDF5 files of named arrays and attributes. Written files appear whole or not at all, and equal
 * calls give equal bytes. Reading follows no reference to another file and loads no plugin.
 * Any thread may call; one file has one caller at a time. Errors name the file. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct ff_h5 ff_h5;

typedef enum {
    FF_H5_I8,
    FF_H5_U8,
    FF_H5_I16,
    FF_H5_I32,
    FF_H5_U32,
    FF_H5_I64,
    FF_H5_U64,
    FF_H5_F32,
    FF_H5_F64
} ff_h5_type;

enum { FF_H5_MAX_RANK = 4, FF_H5_CHUNK_ROWS = 16384 /* values in each chunk that we write */ };

/* Row-major. FF_H5_SHAPE(plies, entries) makes one. */
typedef struct {
    int rank;
    uint64_t size[FF_H5_MAX_RANK];
} ff_h5_shape;
#define FF_H5_SHAPE(...)                                                                           \
    ((ff_h5_shape){(int)(sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)), {__VA_ARGS__}})

size_t ff_h5_type_size(ff_h5_type type);
/* Whether the path is a regular file that has HDF5's signature. */
bool ff_h5_is_hdf5(const char *path);
/* The same, of a file's first bytes. */
bool ff_h5_has_signature(const void *data, size_t size);

/* Writing. Array names may hold groups ("positions/label"); attributes belong to the root.
 * `format` and `version` become the attributes of those names. */
FF_CHECKED ff_error *ff_h5_create(const char *path, const char *format, int version, ff_h5 **out);
/* Always checksummed; compressed on request. */
FF_CHECKED ff_error *ff_h5_write(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                                 const void *data, bool compress);
FF_CHECKED ff_error *ff_h5_set_text(ff_h5 *file, const char *name, const char *text);
FF_CHECKED ff_error *ff_h5_set_integer(ff_h5 *file, const char *name, uint64_t value);
FF_CHECKED ff_error *ff_h5_set_real(ff_h5 *file, const char *name, double value);
/* Puts the file in place, replacing any of that name. ff_h5_close must still follow. */
FF_CHECKED ff_error *ff_h5_commit(ff_h5 *file);

/* Reading. Refuses another format, or a version above `version`. A NULL `format` takes any HDF5
 * file; ff_h5_expect makes the same check later. */
FF_CHECKED ff_error *ff_h5_open(const char *path, const char *format, int version, ff_h5 **out);
/* The same, of a whole file in memory, which is copied. `name` is for messages. */
FF_CHECKED ff_error *ff_h5_open_memory(const char *name, const void *data, size_t size,
                                       const char *format, int version, ff_h5 **out);
FF_CHECKED ff_error *ff_h5_expect(ff_h5 *file, const char *format, int version);
bool ff_h5_has_array(ff_h5 *file, const char *name);
bool ff_h5_has_attribute(ff_h5 *file, const char *name);
/* Refuses an array that is not wholly stored in this file. Bound the shape before allocating. */
FF_CHECKED ff_error *ff_h5_shape_of(ff_h5 *file, const char *name, ff_h5_shape *shape);
/* Refuses any other shape. Numbers of another type are converted, if they fit. */
FF_CHECKED ff_error *ff_h5_read(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                                void *data);
/* At most 1 MB, for the caller to free. */
FF_CHECKED ff_error *ff_h5_get_text(ff_h5 *file, const char *name, char **text);
FF_CHECKED ff_error *ff_h5_get_integer(ff_h5 *file, const char *name, uint64_t *value);
FF_CHECKED ff_error *ff_h5_get_real(ff_h5 *file, const char *name, double *value);

/* Releases any file, and discards one that was not committed. NULL is allowed. */
void ff_h5_close(ff_h5 *file);
