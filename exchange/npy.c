/* An .npy file is a magic number, a version, the length of a header, the header as the text of a
 * Python dict, and the values. */
#include "exchange/npy.h"
#include "base/memory.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

#define MAGIC "\x93NUMPY"
#define SUFFIX ".npy"
enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    SUFFIX_BYTES = sizeof SUFFIX - 1,
    LENGTH_AT = MAGIC_BYTES + 2, /* after the version */
    HEADER_BYTES = 128,          /* of all that we write before the values; a multiple of 64 */
    CHARACTER_BYTES = 4,         /* NumPy's texts are UTF-32 */
    NAME_SIZE = 128
};

/* ---- Writing ---- */

/* `kind` and `size` name NumPy's type: i2 is a 16-bit integer, U5 a text of five characters. */
static ff_bytes begin_array(char kind, size_t size, int rank, const uint64_t *shape) {
    ff_bytes npy = {0};
    ff_bytes_add(&npy, MAGIC "\1\0", LENGTH_AT);
    ff_bytes_add_little(&npy, HEADER_BYTES - LENGTH_AT - sizeof(uint16_t), sizeof(uint16_t));
    ff_bytes_print(&npy, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (", kind, size);
    for (int i = 0; i < rank; i++) ff_bytes_print(&npy, "%" PRIu64 ", ", shape[i]);
    ff_bytes_add_text(&npy, ")}");
    ff_bytes_print(&npy, "%*s\n", (int)(HEADER_BYTES - 1 - npy.size), "");
    return npy;
}

/* Releases `npy`. */
static void end_array(ff_zip zip, const char *name, ff_bytes *npy) {
    char file[NAME_SIZE];
    snprintf(file, sizeof file, "%s" SUFFIX, name);
    zip.out->failed |= npy->failed;
    ff_zip_add(zip, file, npy->data, npy->size);
    free(npy->data);
}

void ff_npz_add_tensor(ff_zip zip, const ff_tensor *tensor) {
    ff_bytes npy = begin_array('i', (size_t)tensor->type, tensor->rank, tensor->shape);
    ff_bytes_add(&npy, tensor->data, ff_tensor_bytes(tensor));
    end_array(zip, tensor->name, &npy);
}

void ff_npz_add_number(ff_zip zip, const char *name, int32_t value) {
    ff_npz_add_tensor(zip, &(ff_tensor){.name = name, .type = FF_INT32, .data = &value});
}

void ff_npz_add_text(ff_zip zip, const char *name, const char *text) {
    size_t length = 0;
    FF_SCOPED uint32_t *wide =
        FF_OWN(u8_to_u32((const uint8_t *)text, strlen(text), NULL, &length));
    zip.out->failed |= !wide;
    if (!wide) return;
    ff_bytes npy = begin_array('U', length, 0, NULL);
    ff_bytes_add(&npy, wide, length * CHARACTER_BYTES);
    end_array(zip, name, &npy);
}

/* ---- Reading ---- */

typedef struct {
    ff_named_array array; /* with `data` in the file */
    bool big_endian, column_major;
} stored_array;

static ff_error *damaged(void) {
    return FF_FAIL("it is damaged, or not an array as numpy.savez writes them");
}

/* What follows a key of the header, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), ": ") : "";
}

/* As in '<i2' or '|S5'. */
static ff_error *parse_type(const char *text, stored_array *stored) {
    const bool is_plain = text[0] == '\'' && text[1] && text[2] && strchr("<>|", text[1]) &&
                          strchr("iufcbSU", text[2]) && isdigit((unsigned char)text[3]);
    if (!is_plain) return FF_FAIL("it holds objects or records; expected numbers or a text");
    const unsigned long long size = strtoull(text + 3, NULL, 10);
    if (size > FF_MAX_NPZ_BYTES / CHARACTER_BYTES) return damaged();
    stored->big_endian = text[1] == '>';
    stored->array.kind = text[2];
    stored->array.value_bytes = (int)size * (text[2] == 'U' ? CHARACTER_BYTES : 1);
    return NULL;
}

/* As in (), (5,) or (61, 32). The values must take exactly `size` bytes. */
static ff_error *parse_shape(const char *text, size_t size, ff_named_array *array) {
    if (*text++ != '(') return damaged();
    uint64_t bytes = (uint64_t)array->value_bytes;
    while (isdigit((unsigned char)*text)) {
        if (array->rank == FF_MAX_ARRAY_RANK)
            return FF_FAIL("it has more than %d axes; no tensor has over %d", FF_MAX_ARRAY_RANK,
                           FF_MAX_RANK);
        char *end = NULL;
        const uint64_t length = strtoull(text, &end, 10);
        array->shape[array->rank++] = length;
        if (__builtin_mul_overflow(bytes, length, &bytes)) return damaged();
        text = end + strspn(end, ", ");
    }
    return *text == ')' && bytes == size ? NULL : damaged();
}

static ff_error *parse_header(const uint8_t *file, size_t size, stored_array *stored) {
    uint32_t length = 0;
    if (size < LENGTH_AT + sizeof length || memcmp(file, MAGIC, MAGIC_BYTES) != 0) return damaged();
    const size_t length_bytes = file[MAGIC_BYTES] == 1 ? sizeof(uint16_t) : sizeof length;
    const size_t start = LENGTH_AT + length_bytes;
    memcpy(&length, file + LENGTH_AT, length_bytes);
    if (length > size - start) return damaged();
    FF_SCOPED char *header = FF_OWN(strndup((const char *)file + start, length));
    if (!header) return FF_NO_MEMORY();
    FF_TRY(parse_type(value_of(header, "'descr'"), stored));
    stored->column_major = *value_of(header, "'fortran_order'") == 'T';
    stored->array.data = file + start + length;
    return parse_shape(value_of(header, "'shape'"), size - start - length, &stored->array);
}

/* NumPy saves a transposed array as it lies in memory, with its first index the fastest. */
static void transpose(const ff_named_array *array, uint8_t *out) {
    const size_t bytes = (size_t)array->value_bytes;
    for (size_t i = 0, count = ff_array_count(array); i < count; i++) {
        size_t from = 0;
        size_t rest = i;
        for (int axis = array->rank - 1; axis >= 0; axis--) {
            from = from * array->shape[axis] + rest % array->shape[axis];
            rest /= array->shape[axis];
        }
        memcpy(out + i * bytes, (const uint8_t *)array->data + from * bytes, bytes);
    }
}

static void swap_bytes(uint8_t *values, size_t size, size_t unit) {
    for (uint8_t *value = values; value < values + size; value += unit)
        for (size_t i = 0; i < unit / 2; i++) {
            const uint8_t first = value[i];
            value[i] = value[unit - 1 - i];
            value[unit - 1 - i] = first;
        }
}

static ff_error *copy_values(const stored_array *stored, ff_named_array *array) {
    const size_t size = ff_array_count(array) * (size_t)array->value_bytes;
    uint8_t *values = malloc(size + 1);
    array->data = values;
    if (!values) return FF_NO_MEMORY();
    if (stored->column_major && size)
        transpose(&stored->array, values);
    else
        memcpy(values, stored->array.data, size);
    if (stored->big_endian)
        swap_bytes(values, size, array->kind == 'U' ? CHARACTER_BYTES : (size_t)array->value_bytes);
    return NULL;
}

static bool names_an_array(const char *name, size_t length) {
    return length > SUFFIX_BYTES && memcmp(name + length - SUFFIX_BYTES, SUFFIX, SUFFIX_BYTES) == 0;
}

static ff_error *take_member(void *context, const char *name, const uint8_t *file, size_t size) {
    ff_npz *npz = context;
    if (!names_an_array(name, strlen(name)))
        return FF_FAIL("its member '%.60s' is not an array; save it with numpy.savez", name);
    if (npz->count == FF_MAX_NPZ_ARRAYS)
        return FF_FAIL("it has more than %d arrays; save only the model's", FF_MAX_NPZ_ARRAYS);
    stored_array stored = {.array.data = file};
    ff_error *error = parse_header(file, size, &stored);
    if (error) return FF_WRAP(error, "'%.60s'", name);
    ff_named_array *array = &npz->arrays[npz->count++];
    *array = stored.array;
    array->name = strndup(name, strlen(name) - SUFFIX_BYTES);
    FF_TRY(copy_values(&stored, array));
    if (!array->name) return FF_NO_MEMORY();
    if (ff_npz_find(npz, array->name) == array) return NULL;
    return FF_FAIL("it has two arrays '%.60s'; save it anew with numpy.savez", array->name);
}

bool ff_npz_recognised(const void *data, size_t size) {
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 }; /* in a zip file's first header */
    static const char magic[] = "PK\3\4";
    if (size < NAME_AT || memcmp(data, magic, strlen(magic)) != 0) return false;
    uint16_t length = 0;
    memcpy(&length, (const char *)data + NAME_LENGTH_AT, sizeof length);
    return length <= size - NAME_AT && names_an_array((const char *)data + NAME_AT, length);
}

ff_error *ff_npz_read(const void *data, size_t size, ff_npz *npz) {
    npz->count = 0;
    return ff_unzip(data, size, FF_MAX_NPZ_BYTES, take_member, npz);
}

void ff_npz_close(ff_npz *npz) {
    for (int i = 0; i < npz->count; i++) {
        free((void *)npz->arrays[i].name);
        free((void *)npz->arrays[i].data);
    }
    npz->count = 0;
}

const ff_named_array *ff_npz_find(const ff_npz *npz, const char *name) {
    return ff_array_find(npz->arrays, npz->count, name);
}

ff_error *ff_npz_text(const ff_npz *npz, const char *name, char **text) {
    *text = NULL;
    const ff_named_array *array = ff_npz_find(npz, name);
    if (!array) return NULL;
    size_t size = (size_t)array->value_bytes;
    FF_SCOPED uint8_t *narrow = NULL;
    if (ff_array_count(array) == 1 && array->kind == 'U')
        narrow = FF_OWN(u32_to_u8(array->data, size / CHARACTER_BYTES, NULL, &size));
    if (!narrow && (ff_array_count(array) != 1 || array->kind != 'S'))
        return FF_FAIL("'%s' is not one text; expected a str", name);
    *text = strndup(narrow ? (const char *)narrow : array->data, size);
    return *text ? NULL : FF_NO_MEMORY();
}

ff_error *ff_npz_number(const ff_npz *npz, const char *name, int *value) {
    const ff_named_array *array = ff_npz_find(npz, name);
    if (!array) return NULL;
    const bool is_one = ff_array_has_numbers(array) && ff_array_count(array) == 1;
    const double number = is_one ? ff_array_at(array, 0) : -1;
    if (!(number >= 0 && number <= INT32_MAX) || number != (int)number)
        return FF_FAIL("'%s' is not one whole number", name);
    *value = (int)number;
    return NULL;
}
