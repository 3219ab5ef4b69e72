#include "eval/network.h"
#include "base/memory.h"
#include <math.h>
#include <string.h>

static ff_network_kernel choose_kernel(const ff_layers *layers) {
    const int stride = ff_stride_of(layers->width);
    if (layers->activations || layers->dense_count != 1) return FF_ANY_SHAPE;
    if (layers->grouped && layers->units[0] == 16 && stride <= 64)
        return stride == 32 ? FF_GROUPED_32 : FF_GROUPED_64;
    if (layers->grouped || layers->units[0] != 32) return FF_ANY_SHAPE;
    switch (stride) {
    case 32:
        return FF_PLAIN_32;
    case 64:
        return FF_PLAIN_64;
    case 96:
        return FF_PLAIN_96;
    case 128:
        return FF_PLAIN_128;
    default:
        return FF_ANY_SHAPE;
    }
}

static int16_t *new_words(size_t count, bool *failed) {
    int16_t *words = ff_table_alloc(count * sizeof *words);
    *failed |= !words;
    return words;
}

ff_network *ff_network_new(const ff_model *model, const ff_tensors *tensors,
                           const ff_feature_set *set) {
    const ff_layers *layers = &model->layers;
    ff_network *network = calloc(1, sizeof *network);
    if (!network) return NULL;
    ff_network_shape *shape = &network->shape;
    *shape = (ff_network_shape){.stride = ff_stride_of(layers->width),
                                .grouped = layers->grouped,
                                .activations = layers->activations,
                                .dense_count = layers->dense_count};
    memcpy(shape->units, layers->units, sizeof shape->units);
    network->kernel = choose_kernel(layers);
    network->phases = layers->phases;
    network->lookups = set->lookups;
    network->groups = set->groups;
    for (int ply = 0; ply < FF_PLIES; ply++)
        network->head_of[ply] = (uint8_t)ff_head_of(layers->head_plies, ply);
    for (int layer = 0; layer < shape->dense_count; layer++)
        network->dense_bias[layer] = ff_tensors_find(tensors, ff_dense_bias_name(layer))->data;
    network->out_bias = ff_tensors_find(tensors, "out_bias")->data;

    const size_t heads = (size_t)ff_head_count(layers->head_plies);
    const size_t phase_bytes = (size_t)model->entries * shape->stride;
    network->entry_vectors = ff_table_alloc(layers->phases * phase_bytes);
    bool failed = !network->entry_vectors;
    for (int ply = 0; ply < FF_PLIES && !failed; ply++)
        network->vectors_of[ply] =
            network->entry_vectors + ff_row_phase_of(layers, ply) * phase_bytes;
    network->bias = new_words((size_t)FF_PLIES * shape->stride, &failed);
    network->direct = new_words((size_t)FF_PLIES * shape->stride, &failed);
    for (int layer = 0; layer < shape->dense_count; layer++)
        network->dense[layer] =
            new_words(heads * ff_dense_inputs(*shape, layer) * shape->units[layer], &failed);
    network->out = new_words(heads * shape->units[shape->dense_count - 1] * 2, &failed);
    if (!failed) return network;
    ff_network_free(network);
    return NULL;
}

void ff_network_free(ff_network *network) {
    if (!network) return;
    ff_table_free(network->entry_vectors);
    ff_table_free(network->bias);
    ff_table_free(network->direct);
    for (int layer = 0; layer < FF_MAX_DENSE; layer++) ff_table_free(network->dense[layer]);
    ff_table_free(network->out);
    free(network);
}

/* Each entry gets a copy of its row, which spares play a lookup that would miss the caches. */
static void fill_vectors(ff_network *network, const ff_tensor *vectors, const ff_feature_set *set) {
    typedef uint8_t bytes __attribute__((vector_size(FF_SIZE_STEP), may_alias));
    const size_t width = vectors->shape[1] / sizeof(bytes);
    const size_t stride = (size_t)network->shape.stride / sizeof(bytes);
    bytes *copy = (bytes *)network->entry_vectors;
    for (size_t phase = 0; phase < (size_t)network->phases; phase++) {
        const bytes *rows = (const bytes *)vectors->data + phase * set->rows * width;
        for (size_t entry = 0; entry < set->entries; entry++, copy += stride) {
            const bytes *row = rows + set->row_of[entry] * width;
            for (size_t v = 0; v < width; v++) copy[v] = row[v] + FF_BYTE_BIAS;
        }
    }
}

static void fill_by_ply(const ff_network *network, int16_t *out, const ff_tensor *tensor, int add) {
    const size_t width = tensor->shape[1];
    const int16_t *values = tensor->data;
    for (size_t ply = 0; ply < FF_PLIES; ply++)
        for (size_t c = 0; c < width; c++)
            out[ply * network->shape.stride + ff_place_of_channel(network, c)] =
                (int16_t)(values[ply * width + c] + add);
}

/* The tensor's inputs are the layer's from `first` on. If they go `by_channel`, they are in the
 * order of the sum. */
static void fill_dense(ff_network *network, int layer, const ff_tensor *tensor, size_t first,
                       bool by_channel) {
    const size_t inputs = (size_t)ff_dense_inputs(network->shape, layer);
    const size_t units = tensor->shape[2];
    const int16_t *values = tensor->data;
    for (size_t head = 0; head < tensor->shape[0]; head++)
        for (size_t i = 0; i < tensor->shape[1]; i++) {
            const size_t place = first + (by_channel ? ff_place_of_channel(network, i) : i);
            int16_t *pairs = network->dense[layer] + (head * inputs + place / 2 * 2) * units;
            for (size_t j = 0; j < units; j++) pairs[2 * j + place % 2] = *values++;
        }
}

void ff_network_fill(ff_network *network, const ff_tensors *tensors, const ff_feature_set *set) {
    fill_vectors(network, ff_tensors_find(tensors, "vectors"), set);
    fill_by_ply(network, network->bias, ff_tensors_find(tensors, "bias"),
                -FF_BYTE_BIAS * set->lookups);
    fill_by_ply(network, network->direct, ff_tensors_find(tensors, "direct"), 0);
    for (int layer = 0; layer < network->shape.dense_count; layer++) {
        fill_dense(network, layer, ff_tensors_find(tensors, ff_dense_name(layer)), 0, layer == 0);
    }
    const ff_network_shape shape = network->shape;
    FF_EACH_ACTIVATION (kind, shape.activations) {
        const ff_activation *activation = ff_activation_at(kind);
        fill_dense(network, 0, ff_tensors_find(tensors, activation->word),
                   (size_t)ff_activation_place(shape.activations, kind, shape.stride),
                   activation->channels_per_output == 1);
    }
    const ff_tensor *out = ff_tensors_find(tensors, "out");
    for (size_t i = 0; i < ff_tensor_count(out); i++)
        network->out[2 * i] = ((const int16_t *)out->data)[i];
}

void ff_readout_fill(ff_readout *readout, const ff_network *network, const float *weights,
                     int width) {
    /* So that even the widest network's sum stays within 32 bits. */
    const float limit = (float)INT32_MAX / FF_MAX_WIDTH / (FF_MAX_ACTIVE + 1);
    const float scale = (float)FF_READOUT_SCALE / FF_SUM_SCALE;
    *readout = (ff_readout){0};
    for (int c = 0; c < width; c++)
        readout->weights[ff_place_of_channel(network, (size_t)c)] =
            (int16_t)lrintf(fmaxf(-limit, fminf(scale * weights[c], limit)));
}
