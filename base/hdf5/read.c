/* Reading arrays. HDF5 follows references to other files and believes declared sizes, so each
 * array is checked before its first use. */
#include "base/hdf5/private.h"
#include <string.h>

#define MAX_VALUES 0x1p40
#define MAX_CHUNK_BYTES 0x1p28

ff_h5_link ff_h5_follow(hid_t file, const char *name) {
    char partial[FF_H5_NAME_MAX];
    for (const char *end = name; *end;) {
        end += 1 + strcspn(end + 1, "/");
        snprintf(partial, sizeof partial, "%.*s", (int)(end - name), name);
        const htri_t exists = H5Lexists(file, partial, H5P_DEFAULT);
        if (exists == 0) return FF_H5_ABSENT;
        H5L_info_t link;
        if (exists < 0 || H5Lget_info(file, partial, &link, H5P_DEFAULT) < 0) return FF_H5_UNSAFE;
        if (link.type != H5L_TYPE_HARD) return FF_H5_UNSAFE;
    }
    return FF_H5_PRESENT;
}

bool ff_h5_has_array(ff_h5 *file, const char *name) {
    FF_H5_LOCKED;
    return ff_h5_follow(file->id, name) != FF_H5_ABSENT;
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

static ff_error *check_storage(hid_t array, ff_h5_shape *shape) {
    FF_HID creation = H5Dget_create_plist(array);
    FF_H5_TRY(creation);
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creation) != 0)
        return FF_FAIL("its data is kept in another file");
    FF_HID type = H5Dget_type(array);
    const double value_size = (double)H5Tget_size(type);
    FF_HID space = H5Dget_space(array);
    *shape = (ff_h5_shape){.rank = H5Sget_simple_extent_ndims(space)};
    if (shape->rank < 1 || shape->rank > FF_H5_MAX_RANK)
        return FF_FAIL("it is not an array of 1 to %d dimensions", FF_H5_MAX_RANK);
    hsize_t size[FF_H5_MAX_RANK];
    FF_H5_TRY(H5Sget_simple_extent_dims(space, size, NULL));
    double values = 1;
    for (int i = 0; i < shape->rank; i++) {
        shape->size[i] = size[i];
        values *= (double)size[i];
    }
    if (values > MAX_VALUES) return FF_FAIL("it claims more than 2^40 values");
    if (values == 0) return NULL;
    if (layout == H5D_CHUNKED) return check_chunks(array, creation, space, shape, value_size);
    const bool whole = (double)H5Dget_storage_size(array) >= values * value_size;
    return whole ? NULL : FF_FAIL("part of it was never written");
}

/* h5py has filters of its own, such as lzf, that the C library lacks. */
static ff_error *check_filters(const ff_h5 *file, const char *name, hid_t array) {
    FF_HID creation = H5Dget_create_plist(array);
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char filter_name[FF_H5_NAME_MAX] = "";
        const H5Z_filter_t filter = H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL,
                                                   sizeof filter_name, filter_name, NULL);
        if (filter < 0 || H5Zfilter_avail(filter) > 0) continue;
        return FF_FAIL("'%s': array '%s' is compressed with the filter '%s' (number %d), which "
                       "needs a plugin; write it again with compression=\"gzip\", or with none",
                       file->path, name, filter_name, filter);
    }
    return NULL;
}

ff_error *ff_h5_damaged(ff_error *error, const ff_h5 *file, const char *name) {
    return error ? FF_WRAP(error, "'%s' is damaged: array '%s'", file->path, name) : NULL;
}

static ff_error *open_stored(hid_t file, const char *name, hid_t *array) {
    const ff_h5_link link = ff_h5_follow(file, name);
    if (link == FF_H5_ABSENT) return FF_FAIL("it is missing");
    if (link == FF_H5_UNSAFE) return FF_FAIL("it is a link, or unreadable");
    FF_H5_TRY(*array = H5Dopen2(file, name, H5P_DEFAULT));
    return NULL;
}

ff_error *ff_h5_open_array(ff_h5 *file, const char *name, ff_h5_array *out) {
    for (size_t i = 0; i < FF_H5_OPEN_ARRAYS; i++) {
        *out = file->arrays[i];
        if (strcmp(out->name, name) == 0) return NULL;
    }
    FF_TRY(ff_h5_damaged(open_stored(file->id, name, &out->id), file, name));
    ff_error *error = ff_h5_damaged(check_storage(out->id, &out->shape), file, name);
    if (!error) error = check_filters(file, name, out->id);
    if (error) {
        H5Dclose(out->id);
        return error;
    }
    snprintf(out->name, sizeof out->name, "%s", name);
    ff_h5_array *slot = &file->arrays[file->arrays_opened++ % FF_H5_OPEN_ARRAYS];
    if (slot->name[0]) H5Dclose(slot->id);
    *slot = *out;
    return NULL;
}

/* h5py stores bool as an enum. */
bool ff_h5_is_number(hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    const bool numeric = kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
    return numeric && H5Tget_size(type) <= sizeof(uint64_t);
}

static ff_error *open_numbers(ff_h5 *file, const char *name, ff_h5_array *array) {
    FF_TRY(ff_h5_open_array(file, name, array));
    FF_HID type = H5Dget_type(array->id);
    return ff_h5_is_number(type) ? NULL
                                 : ff_h5_damaged(FF_FAIL("it does not hold numbers"), file, name);
}

ff_error *ff_h5_shape_of(ff_h5 *file, const char *name, ff_h5_shape *shape) {
    FF_H5_LOCKED;
    ff_h5_array array;
    FF_TRY(open_numbers(file, name, &array));
    *shape = array.shape;
    return NULL;
}

/* HDF5 would otherwise clamp a number that does not fit. */
static H5T_conv_ret_t on_conversion(H5T_conv_except_t problem, hid_t from, hid_t to, void *source,
                                    void *target, void *all_fit) {
    (void)from;
    (void)source;
    (void)target;
    const bool range = problem == H5T_CONV_EXCEPT_RANGE_HI || problem == H5T_CONV_EXCEPT_RANGE_LOW;
    if (range || H5Tget_class(to) == H5T_INTEGER) *(bool *)all_fit = false;
    return H5T_CONV_UNHANDLED;
}

ff_error *ff_h5_transfer(hid_t array, hid_t type, hid_t memory, hid_t part, void *data,
                         bool *all_fit) {
    *all_fit = true;
    FF_HID options = H5Pcreate(H5P_DATASET_XFER);
    FF_H5_TRY(H5Pset_type_conv_cb(options, on_conversion, all_fit));
    FF_H5_TRY(H5Dread(array, type, memory, part, options, data));
    return NULL;
}

static ff_error *read_whole(const ff_h5_array *array, ff_h5_type type, ff_h5_shape shape,
                            void *data) {
    if (array->shape.rank != shape.rank ||
        memcmp(array->shape.size, shape.size, (size_t)shape.rank * sizeof *shape.size) != 0)
        return FF_FAIL("it does not have the expected shape");
    bool all_fit = true;
    FF_TRY(ff_h5_transfer(array->id, ff_h5_native(type), H5S_ALL, H5S_ALL, data, &all_fit));
    return all_fit ? NULL : FF_FAIL("it holds a number that does not fit its expected type");
}

ff_error *ff_h5_read(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                     void *data) {
    FF_H5_LOCKED;
    ff_h5_array array;
    FF_TRY(open_numbers(file, name, &array));
    return ff_h5_damaged(read_whole(&array, type, shape, data), file, name);
}
