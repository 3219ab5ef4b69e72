#include "eval/flat.h"
#include <math.h>
#include <string.h>

#define CRC_POLYNOMIAL 0xedb88320U
enum { CRC_STRIDE = 8, BYTE_VALUES = 256 };

/* A file whose header and checksum are sound. */
typedef struct {
    const uint8_t *bytes;
    ff_flat_header header;
} flat_file;

bool ff_flat_has_magic(const void *data, size_t size) {
    return size >= FF_FLAT_MAGIC_BYTES && memcmp(data, FF_FLAT_MAGIC, FF_FLAT_MAGIC_BYTES) == 0;
}

/* tables[n][byte] is the remainder of that byte with n zero bytes after it. */
static void make_crc_tables(uint32_t tables[CRC_STRIDE][BYTE_VALUES]) {
    for (uint32_t byte = 0; byte < BYTE_VALUES; byte++) {
        uint32_t remainder = byte;
        for (int n = 0; n < CRC_STRIDE; n++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = remainder >> 1 ^ (remainder & 1) * CRC_POLYNOMIAL;
            tables[n][byte] = remainder;
        }
    }
}

uint32_t ff_flat_checksum(const uint8_t *file, size_t size) {
    uint32_t tables[CRC_STRIDE][BYTE_VALUES];
    make_crc_tables(tables);
    uint32_t crc = UINT32_MAX;
    size_t at = offsetof(ff_flat_header, file_bytes);
    for (; at + CRC_STRIDE <= size; at += CRC_STRIDE) {
        uint64_t word;
        memcpy(&word, file + at, sizeof word);
        word ^= crc;
        crc = 0;
#pragma GCC unroll 8
        for (int i = 0; i < CRC_STRIDE; i++)
            crc ^= tables[CRC_STRIDE - 1 - i][(uint8_t)(word >> 8 * i)];
    }
    for (; at < size; at++) crc = crc >> 8 ^ tables[0][(uint8_t)(crc ^ file[at])];
    return ~crc;
}

ff_flat_array ff_flat_describe(const ff_tensor *tensor) {
    ff_flat_array array = {.value_bytes = (uint32_t)tensor->type};
    memcpy(array.name, tensor->name, strlen(tensor->name));
    for (int i = 0; i < FF_MAX_RANK; i++)
        array.shape[i] = i < tensor->rank ? (uint32_t)tensor->shape[i] : 1;
    return array;
}

static ff_flat_status check_header(flat_file *file, size_t size) {
    ff_flat_header *header = &file->header;
    if (!ff_flat_has_magic(file->bytes, size)) return FF_FLAT_FOREIGN;
    if (size < sizeof *header) return FF_FLAT_DAMAGED;
    memcpy(header, file->bytes, sizeof *header);
    if (header->version > FF_FLAT_VERSION) return FF_FLAT_NEWER;
    if (!header->version || header->file_bytes != size ||
        header->checksum != ff_flat_checksum(file->bytes, size) ||
        header->array_count > (size - sizeof *header) / sizeof(ff_flat_array))
        return FF_FLAT_DAMAGED;
    return header->scoring > FF_SCORING_ZEBRA ? FF_FLAT_NEWER : FF_FLAT_OK;
}

static ff_flat_status read_model(const flat_file *file, ff_model *model) {
    const size_t start = sizeof file->header + file->header.array_count * sizeof(ff_flat_array);
    const char *text = (const char *)file->bytes + start;
    if (!memchr(text, '\0', (size_t)file->header.file_bytes - start)) return FF_FLAT_DAMAGED;
    ff_error *error = ff_model_parse(text, model);
    ff_error_free(error);
    if (error) return FF_FLAT_NEWER; /* the checksum shows that it was written so */
    error = ff_layers_check(&model->layers, file->header.scoring == FF_SCORING_PLAIN);
    ff_error_free(error);
    return error ? FF_FLAT_DAMAGED : FF_FLAT_OK;
}

static bool find_array(const flat_file *file, const char *name, ff_flat_array *array) {
    for (size_t i = 0; i < file->header.array_count; i++) {
        memcpy(array, file->bytes + sizeof file->header + i * sizeof *array, sizeof *array);
        if (strncmp(array->name, name, sizeof array->name) == 0) return true;
    }
    return false;
}

/* NULL unless the file holds an array of the tensor's name, type and shape. */
static const void *values_of(const flat_file *file, const ff_tensor *tensor) {
    const ff_flat_array expected = ff_flat_describe(tensor);
    const uint64_t size = file->header.file_bytes;
    ff_flat_array array;
    if (!find_array(file, tensor->name, &array) || array.value_bytes != expected.value_bytes ||
        memcmp(array.shape, expected.shape, sizeof array.shape) != 0 || array.offset > size ||
        ff_tensor_bytes(tensor) > size - array.offset)
        return NULL;
    return file->bytes + array.offset;
}

static bool read_calibration(const flat_file *file, ff_weights *weights) {
    ff_flat_array array;
    if (!find_array(file, FF_FLAT_CALIBRATION, &array)) return true;
    const ff_tensor floats = {
        .name = FF_FLAT_CALIBRATION, .type = FF_INT32, .rank = 1, .shape = {array.shape[0]}};
    const void *values = values_of(file, &floats);
    if (!values || array.shape[0] > FF_MAX_CALIBRATION) return false;
    memcpy(weights->calibration, values, ff_tensor_bytes(&floats));
    weights->calibration_count = (int)array.shape[0];
    for (int i = 0; i < weights->calibration_count; i++)
        if (!isfinite(weights->calibration[i])) return false;
    return true;
}

static ff_flat_status read_weights(const flat_file *file, const ff_model *model, ff_weights **out) {
    /* All are found first, so that a small file cannot ask for much memory. */
    const ff_tensors tensors = ff_model_tensors(model);
    const void *values[FF_MAX_TENSORS];
    for (int t = 0; t < tensors.count; t++) {
        values[t] = values_of(file, &tensors.items[t]);
        if (!values[t]) return FF_FLAT_DAMAGED;
    }
    ff_weights *weights = NULL;
    ff_error_free(ff_weights_new(model, &weights));
    if (!weights) return FF_FLAT_NO_MEMORY;
    if (!read_calibration(file, weights)) {
        ff_weights_free(weights);
        return FF_FLAT_DAMAGED;
    }
    for (int t = 0; t < tensors.count; t++)
        memcpy(weights->tensors.items[t].data, values[t], ff_tensor_bytes(&tensors.items[t]));
    weights->scoring = (ff_scoring)file->header.scoring;
    ff_weights_prepare(weights);
    *out = weights;
    return FF_FLAT_OK;
}

ff_flat_status ff_flat_read(const void *data, size_t size, ff_weights **out) {
    *out = NULL;
    flat_file file = {.bytes = data};
    ff_model model;
    ff_flat_status status = check_header(&file, size);
    if (status == FF_FLAT_OK) status = read_model(&file, &model);
    return status == FF_FLAT_OK ? read_weights(&file, &model, out) : status;
}
