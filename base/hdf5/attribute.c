/* Attributes of a file's root: one text or number each. */
#include "base/hdf5/private.h"
#include <stdlib.h>
#include <string.h>

static ff_error *write_value(ff_h5 *file, const char *name, hid_t type, const void *value) {
    FF_HID space = H5Screate(H5S_SCALAR);
    FF_HID attribute = H5Acreate2(file->id, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    if (attribute >= 0 && H5Awrite(attribute, type, value) >= 0) return NULL;
    return FF_WRAP(ff_h5_cause(), "cannot write the attribute '%s' of '%s'", name, file->path);
}

/* Of fixed length, since texts of variable length are kept where no checksum covers them. */
ff_error *ff_h5_set_text(ff_h5 *file, const char *name, const char *text) {
    const size_t length = strlen(text);
    if (length > FF_H5_TEXT_MAX)
        return FF_FAIL("cannot write '%s': its '%s' is longer than 1 MB", file->path, name);
    FF_H5_LOCKED;
    FF_HID type = H5Tcopy(H5T_C_S1);
    FF_H5_TRY(H5Tset_size(type, length + 1));
    FF_H5_TRY(H5Tset_cset(type, H5T_CSET_UTF8));
    return write_value(file, name, type, text);
}

ff_error *ff_h5_set_integer(ff_h5 *file, const char *name, uint64_t value) {
    FF_H5_LOCKED;
    return write_value(file, name, H5T_NATIVE_UINT64, &value);
}

ff_error *ff_h5_set_real(ff_h5 *file, const char *name, double value) {
    FF_H5_LOCKED;
    return write_value(file, name, H5T_NATIVE_DOUBLE, &value);
}

/* An attribute too damaged to tell counts as present, so that reading it names the damage. */
bool ff_h5_has_attribute(ff_h5 *file, const char *name) {
    FF_H5_LOCKED;
    return H5Aexists(file->id, name) != 0;
}

static ff_error *read_text(hid_t attribute, hid_t type, void *out) {
    if (H5Tget_class(type) != H5T_STRING) return FF_FAIL("it is not text");
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *stored = NULL;
        FF_H5_TRY(H5Aread(attribute, type, &stored));
        text = strndup(stored ? stored : "", FF_H5_TEXT_MAX);
        H5free_memory(stored);
    } else {
        const size_t size = H5Tget_size(type);
        if (size > FF_H5_TEXT_MAX + 1) return FF_FAIL("it is longer than 1 MB");
        text = calloc(size + 1, 1);
        if (text && H5Aread(attribute, type, text) < 0) {
            free(text);
            return ff_h5_cause();
        }
    }
    *(char **)out = text;
    return text ? NULL : FF_NO_MEMORY();
}

static ff_error *read_integer(hid_t attribute, hid_t type, void *out) {
    if (H5Tget_class(type) != H5T_INTEGER) return FF_FAIL("it is not a whole number");
    FF_H5_TRY(H5Aread(attribute, H5T_NATIVE_UINT64, out));
    return NULL;
}

static ff_error *read_real(hid_t attribute, hid_t type, void *out) {
    const H5T_class_t kind = H5Tget_class(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT) return FF_FAIL("it is not a number");
    FF_H5_TRY(H5Aread(attribute, H5T_NATIVE_DOUBLE, out));
    return NULL;
}

typedef ff_error *value_reader(hid_t attribute, hid_t type, void *out);

static ff_error *read_value(ff_h5 *file, const char *name, value_reader *reader, void *out) {
    FF_H5_LOCKED;
    if (!ff_h5_has_attribute(file, name)) return FF_FAIL("it is missing");
    FF_HID attribute = H5Aopen(file->id, name, H5P_DEFAULT);
    FF_H5_TRY(attribute);
    FF_HID space = H5Aget_space(attribute);
    FF_HID type = H5Aget_type(attribute);
    if (H5Sget_simple_extent_npoints(space) != 1) return FF_FAIL("it is not a single value");
    return reader(attribute, type, out);
}

static ff_error *get(ff_h5 *file, const char *name, value_reader *reader, void *out) {
    ff_error *error = read_value(file, name, reader, out);
    return error ? FF_WRAP(error, "'%s' is damaged: attribute '%s'", file->path, name) : NULL;
}

ff_error *ff_h5_get_text(ff_h5 *file, const char *name, char **text) {
    *text = NULL;
    return get(file, name, read_text, text);
}

ff_error *ff_h5_get_integer(ff_h5 *file, const char *name, uint64_t *value) {
    return get(file, name, read_integer, value);
}

ff_error *ff_h5_get_real(ff_h5 *file, const char *name, double *value) {
    return get(file, name, read_real, value);
}
