#include "eval/tensors.h"
#include "eval/activations/kind.h"
#include <string.h>

/* What a real 1 comes to in the sums before the two shifts. */
#define DENSE_TOTAL ((float)(FF_UNIT_SCALE << FF_DENSE_SHIFT))
#define OUTPUT_TOTAL ((float)(FF_SCORE_DISCS * FF_DISC << FF_OUTPUT_SHIFT))

const char *ff_dense_name(int layer) {
    static const char *const names[FF_MAX_DENSE] = {"hidden", "hidden2", "hidden3"};
    return names[layer];
}

const char *ff_dense_bias_name(int layer) {
    static const char *const names[FF_MAX_DENSE] = {"hidden_bias", "hidden2_bias", "hidden3_bias"};
    return names[layer];
}

/* Adds a tensor of 16-bit values whose shape ends before the first 0. */
static ff_tensor *add(ff_tensors *list, const char *name, ff_tensor_axis axis, float scale,
                      const uint64_t shape[FF_MAX_RANK]) {
    ff_tensor *tensor = &list->items[list->count++];
    *tensor = (ff_tensor){.name = name, .type = FF_INT16, .axis = axis, .scale = scale};
    for (; tensor->rank < FF_MAX_RANK && shape[tensor->rank]; tensor->rank++)
        tensor->shape[tensor->rank] = shape[tensor->rank];
    return tensor;
}

#define SHAPE(...) ((const uint64_t[FF_MAX_RANK]){__VA_ARGS__})

static void make_bias(ff_tensor *tensor, int shift) {
    tensor->type = FF_INT32;
    tensor->zero = (float)(1 << (shift - 1));
}

static void add_network(ff_tensors *list, const ff_model *model) {
    const ff_layers *layers = &model->layers;
    const int width = layers->width;
    const int heads = ff_head_count(layers->head_plies);
    add(list, "vectors", FF_BY_ROW, FF_SUM_SCALE, SHAPE(ff_model_all_rows(model), width))->type =
        FF_INT8;
    add(list, "bias", FF_BY_PLY, FF_SUM_SCALE, SHAPE(FF_PLIES, width));
    add(list, "direct", FF_BY_PLY, OUTPUT_TOTAL / FF_SUM_SCALE, SHAPE(FF_PLIES, width));
    int inputs = width;
    for (int layer = 0; layer < layers->dense_count && layer < FF_MAX_DENSE; layer++) {
        const int units = layers->units[layer];
        const float scale = DENSE_TOTAL / (layer ? FF_UNIT_SCALE : FF_SUM_SCALE);
        add(list, ff_dense_name(layer), FF_BY_HEAD, scale, SHAPE(heads, inputs, units));
        FF_EACH_ACTIVATION (kind, layer == 0 ? layers->activations : 0) {
            const int outputs = ff_activation_outputs(1U << kind, width);
            add(list, ff_activation_at(kind)->word, FF_BY_HEAD, scale,
                SHAPE(heads, outputs, units));
        }
        make_bias(
            add(list, ff_dense_bias_name(layer), FF_BY_HEAD, DENSE_TOTAL, SHAPE(heads, units)),
            FF_DENSE_SHIFT);
        inputs = units;
    }
    add(list, "out", FF_BY_HEAD, OUTPUT_TOTAL / FF_UNIT_SCALE, SHAPE(heads, inputs));
    make_bias(add(list, "out_bias", FF_BY_PLY, OUTPUT_TOTAL, SHAPE(FF_PLIES)), FF_OUTPUT_SHIFT);
}

ff_tensors ff_model_tensors(const ff_model *model) {
    const float score = FF_SCORE_DISCS * FF_DISC;
    ff_tensors list = {0};
    if (model->layers.kind == FF_NETWORK)
        add_network(&list, model);
    else if (model->layers.kind == FF_LINEAR)
        add(&list, "coefficients", FF_BY_ROW, score, SHAPE(model->rows, FF_BASIS));
    else
        add(&list, "tables", FF_BY_PLY, score, SHAPE(FF_PLIES, model->entries));
    return list;
}

const ff_tensor *ff_tensors_find(const ff_tensors *tensors, const char *name) {
    for (int i = 0; i < tensors->count; i++)
        if (strcmp(tensors->items[i].name, name) == 0) return &tensors->items[i];
    return NULL;
}

uint64_t ff_tensors_values(const ff_tensors *tensors) {
    uint64_t count = 0;
    for (int i = 0; i < tensors->count; i++) count += ff_tensor_count(&tensors->items[i]);
    return count;
}

uint64_t ff_tensors_bytes(const ff_tensors *tensors) {
    uint64_t bytes = 0;
    for (int i = 0; i < tensors->count; i++) bytes += ff_tensor_bytes(&tensors->items[i]);
    return bytes;
}

const char *ff_tensor_type_name(ff_tensor_type type) {
    static const char *const names[] = {
        [FF_INT8] = "int8", [FF_INT16] = "int16", [FF_INT32] = "int32"};
    return names[type];
}

size_t ff_tensor_slice(const ff_tensor *tensor) {
    size_t count = 1;
    for (int i = 1; i < tensor->rank; i++) count *= tensor->shape[i];
    return count;
}

size_t ff_tensor_count(const ff_tensor *tensor) {
    return tensor->rank ? tensor->shape[0] * ff_tensor_slice(tensor) : 1;
}

size_t ff_tensor_bytes(const ff_tensor *tensor) {
    return ff_tensor_count(tensor) * (size_t)tensor->type;
}

int32_t ff_tensor_at(const ff_tensor *tensor, size_t index) {
    if (tensor->type == FF_INT8) return ((const int8_t *)tensor->data)[index];
    if (tensor->type == FF_INT16) return ((const int16_t *)tensor->data)[index];
    return ((const int32_t *)tensor->data)[index];
}

void ff_tensor_set(const ff_tensor *tensor, size_t index, int32_t value) {
    if (tensor->type == FF_INT8) ((int8_t *)tensor->data)[index] = (int8_t)value;
    if (tensor->type == FF_INT16) ((int16_t *)tensor->data)[index] = (int16_t)value;
    if (tensor->type == FF_INT32) ((int32_t *)tensor->data)[index] = value;
}
