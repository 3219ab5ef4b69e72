#include "exchange/flat_file.h"
#include "search/error_model.h"
#include <string.h>

enum { ALIGNMENT = 64 };

typedef struct {
    ff_flat_header header;
    ff_flat_array arrays[FF_MAX_TENSORS + 1];
    const void *values[FF_MAX_TENSORS + 1];
    size_t sizes[FF_MAX_TENSORS + 1];
    char text[FF_MODEL_TEXT];
} layout;

static void add_array(layout *file, const ff_tensor *tensor) {
    const uint32_t at = file->header.array_count++;
    file->arrays[at] = ff_flat_describe(tensor);
    file->values[at] = tensor->data;
    file->sizes[at] = ff_tensor_bytes(tensor);
}

static void lay_out(layout *file, const ff_model *model, const ff_tensors *tensors,
                    const float *calibration, int calibration_count) {
    *file = (layout){.header.version = FF_FLAT_VERSION};
    memcpy(file->header.magic, FF_FLAT_MAGIC, FF_FLAT_MAGIC_BYTES);
    for (int t = 0; t < tensors->count; t++) add_array(file, &tensors->items[t]);
    if (calibration_count)
        add_array(file, &(ff_tensor){.name = FF_FLAT_CALIBRATION,
                                     .type = FF_INT32, /* as large as a float */
                                     .rank = 1,
                                     .shape = {(uint64_t)calibration_count},
                                     .data = (void *)calibration});
    uint64_t end = sizeof file->header + file->header.array_count * sizeof *file->arrays +
                   strlen(ff_model_text(model, file->text)) + 1;
    for (uint32_t i = 0; i < file->header.array_count; i++) {
        file->arrays[i].offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        end = file->arrays[i].offset + file->sizes[i];
    }
    file->header.file_bytes = end;
}

uint64_t ff_flat_size(const ff_model *model) {
    const ff_tensors tensors = ff_model_tensors(model);
    layout file;
    lay_out(&file, model, &tensors, NULL, ff_calibration_size(model));
    return file.header.file_bytes;
}

void ff_flat_write(const ff_weights *weights, ff_bytes *out) {
    static const uint8_t padding[ALIGNMENT];
    const size_t start = out->size;
    layout file;
    lay_out(&file, &weights->model, &weights->tensors, weights->calibration,
            weights->calibration_count);
    file.header.scoring = weights->scoring;
    ff_bytes_add(out, &file.header, sizeof file.header);
    ff_bytes_add(out, file.arrays, file.header.array_count * sizeof *file.arrays);
    ff_bytes_add(out, file.text, strlen(file.text) + 1);
    for (uint32_t i = 0; i < file.header.array_count && !out->failed; i++) {
        ff_bytes_add(out, padding, start + file.arrays[i].offset - out->size);
        ff_bytes_add(out, file.values[i], file.sizes[i]);
    }
    if (out->failed) return;
    file.header.checksum = ff_flat_checksum(out->data + start, out->size - start);
    memcpy(out->data + start, &file.header, sizeof file.header);
}

ff_error *ff_flat_parse(const void *data, size_t size, ff_weights **out) {
    switch (ff_flat_read(data, size, out)) {
    case FF_FLAT_OK:
        return NULL;
    case FF_FLAT_NEWER:
        return FF_FAIL("it is newer than this program can read; upgrade flipforge");
    case FF_FLAT_NO_MEMORY:
        return FF_NO_MEMORY();
    default:
        return FF_FAIL("it is damaged or cut short; copy or export it again");
    }
}
