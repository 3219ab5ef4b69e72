/* Reading arrays. HDF5 follows references to other files and believes declared sizes, so each
 * array is checked before its first use. */
#include "base/hdf5/private.h"
#include <string.h>

#define MAX_VALUES 0x1p40
#define MAX_CHUNK_BYTES 0x1p28

/* 1 if every step of the name is an ordinary link, 0 if one is absent, else -1. */
static int follow(hid_t file, const char *name) {
    char partial[FF_H5_NAME_MAX];
    for (const char *end = name; *end;) {
        end = strchrnul(end + 1, '/');
        snprintf(partial, sizeof partial, "%.*s", (int)(end - name), name);
        const htri_t exists = H5Lexists(file, partial, H5P_DEFAULT);
        if (exists == 0) return 0;
        H5L_info_t link;
        if (exists < 0 || H5Lget_info(file, partial, &link, H5P_DEFAULT) < 0) return -1;
        if (link.type != H5L_TYPE_HARD) return -1;
    }
    return 1;
}

bool ff_h5_has_array(ff_h5 *file, const char *name) {
    FF_H5_LOCKED;
    return follow(file->id, name) != 0;
}

static ff_error *check_chunks(hid_t array, hid_t creation, hid_t space, const ff_h5_shape *shape,
                              double value_size) {
    hsize_t chunk[FF_H5_MAX_RANK], stored = 0, expected = 1;
    if (H5Pget_chunk(creation, shape->rank, chunk) != shape->rank)
        return FF_FAIL("its chunks have another rank");
    double bytes = value_size;
    for (int i = 0; i < shape->rank; i++) {
        bytes *= (double)chunk[i];
        if (!chunk[i] || bytes > MAX_CHUNK_BYTES) return FF_FAIL("its chunks exceed 256 MB");
        expected *= (shape->size[i] + chunk[i] - 1) / chunk[i];
    }
    FF_H5_TRY(H5Dget_num_chunks(array, space, &stored));
    return stored == expected ? NULL : FF_FAIL("part of it was never written");
}

static ff_error *check_array(hid_t array, ff_h5_shape *shape) {
    FF_HID creation = H5Dget_create_plist(array);
    FF_H5_TRY(creation);
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creation) != 0)
        return FF_FAIL("its data is kept in another file");
    FF_HID type = H5Dget_type(array);
    const H5T_class_t kind = H5Tget_class(type);
    const size_t value_size = H5Tget_size(type);
    if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || value_size > 8)
        return FF_FAIL("it does not hold numbers");
    FF_HID space = H5Dget_space(array);
    *shape = (ff_h5_shape){.rank = H5Sget_simple_extent_ndims(space)};
    if (shape->rank < 1 || shape->rank > FF_H5_MAX_RANK)
        return FF_FAIL("it is not an array of 1 to %d dimensions", FF_H5_MAX_RANK);
    hsize_t size[FF_H5_MAX_RANK];
    FF_H5_TRY(H5Sget_simple_extent_dims(space, size, NULL));
    double values = 1;
    for (int i = 0; i < shape->rank; i++) values *= (double)(shape->size[i] = size[i]);
    if (values > MAX_VALUES) return FF_FAIL("it claims more than 2^40 values");
    if (values == 0) return NULL;
    if (layout == H5D_CHUNKED)
        return check_chunks(array, creation, space, shape, (double)value_size);
    const bool whole = (double)H5Dget_storage_size(array) >= values * (double)value_size;
    return whole ? NULL : FF_FAIL("part of it was never written");
}

static ff_error *open_array(ff_h5 *file, const char *name, struct ff_h5_array *out) {
    for (size_t i = 0; i < FF_H5_OPEN_ARRAYS; i++) {
        *out = file->arrays[i];
        if (strcmp(out->name, name) == 0) return NULL;
    }
    const int found = follow(file->id, name);
    if (found <= 0) return FF_FAIL(found ? "it is a link, or unreadable" : "it is missing");
    FF_H5_TRY(out->id = H5Dopen2(file->id, name, H5P_DEFAULT));
    ff_error *error = check_array(out->id, &out->shape);
    if (error) {
        H5Dclose(out->id);
        return error;
    }
    snprintf(out->name, sizeof out->name, "%s", name);
    struct ff_h5_array *slot = &file->arrays[file->arrays_opened++ % FF_H5_OPEN_ARRAYS];
    if (slot->name[0]) H5Dclose(slot->id);
    *slot = *out;
    return NULL;
}

static ff_error *explain(ff_error *error, const ff_h5 *file, const char *name) {
    return error ? FF_WRAP(error, "'%s' is damaged: array '%s'", file->path, name) : NULL;
}

ff_error *ff_h5_shape_of(ff_h5 *file, const char *name, ff_h5_shape *shape) {
    FF_H5_LOCKED;
    struct ff_h5_array array;
    FF_TRY(explain(open_array(file, name, &array), file, name));
    *shape = array.shape;
    return NULL;
}

/* HDF5 would otherwise clamp a number that does not fit. */
static H5T_conv_ret_t on_conversion(H5T_conv_except_t problem, hid_t from, hid_t to, void *source,
                                    void *target, void *errors) {
    (void)from, (void)source, (void)target;
    const bool range = problem == H5T_CONV_EXCEPT_RANGE_HI || problem == H5T_CONV_EXCEPT_RANGE_LOW;
    if (range || H5Tget_class(to) == H5T_INTEGER) *(bool *)errors = true;
    return H5T_CONV_UNHANDLED;
}

static ff_error *transfer(hid_t array, ff_h5_type type, hid_t memory, hid_t part, void *data) {
    bool errors = false;
    FF_HID options = H5Pcreate(H5P_DATASET_XFER);
    FF_H5_TRY(H5Pset_type_conv_cb(options, on_conversion, &errors));
    FF_H5_TRY(H5Dread(array, ff_h5_native(type), memory, part, options, data));
    return errors ? FF_FAIL("it holds a number that does not fit its expected type") : NULL;
}

static ff_error *read_whole(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                            void *data) {
    FF_H5_LOCKED;
    struct ff_h5_array array;
    FF_TRY(open_array(file, name, &array));
    if (array.shape.rank != shape.rank ||
        memcmp(array.shape.size, shape.size, (size_t)shape.rank * sizeof *shape.size) != 0)
        return FF_FAIL("it does not have the expected shape");
    return transfer(array.id, type, H5S_ALL, H5S_ALL, data);
}

ff_error *ff_h5_read(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                     void *data) {
    return explain(read_whole(file, name, type, shape, data), file, name);
}

static ff_error *read_part(ff_h5 *file, const char *name, ff_h5_type type, hsize_t first,
                           hsize_t count, void *data) {
    FF_H5_LOCKED;
    struct ff_h5_array array;
    FF_TRY(open_array(file, name, &array));
    if (array.shape.rank != 1 || first + count > array.shape.size[0])
        return FF_FAIL("it does not have the expected shape");
    FF_HID memory = H5Screate_simple(1, &count, NULL);
    FF_HID part = H5Dget_space(array.id);
    FF_H5_TRY(H5Sselect_hyperslab(part, H5S_SELECT_SET, &first, NULL, &count, NULL));
    return transfer(array.id, type, memory, part, data);
}

ff_error *ff_h5_read_rows(ff_h5 *file, const char *name, ff_h5_type type, uint64_t first,
                          size_t count, void *data) {
    return explain(read_part(file, name, type, first, count, data), file, name);
}
