#include "train/head.h"
#include "base/memory.h"
#include "base/random.h"
#include <math.h>

enum { LINE_FLOATS = 16, LINEAR_HEAD_PLIES = 4 };

/* The sizes of the first values. */
#define DIRECT_START 0.25f
#define DENSE_START 1.0f
#define DEEP_START 0.3f
#define OUT_START 0.3f

static size_t whole_lines(size_t floats) {
    return (floats + LINE_FLOATS - 1) / LINE_FLOATS * LINE_FLOATS;
}

static size_t share_named(const ff_head_layout *layout, const ff_tensors *tensors,
                          const char *name) {
    return layout->of_tensor[ff_tensors_find(tensors, name) - tensors->items];
}

static void lay_out_network(ff_head_layout *layout, const ff_model *model) {
    const ff_tensors tensors = ff_model_tensors(model);
    for (int t = 1; t < tensors.count; t++) {
        const ff_tensor *tensor = &tensors.items[t];
        const size_t slices = tensor->axis == FF_BY_PLY ? (size_t)layout->plies : 1;
        layout->of_tensor[t] = layout->size;
        layout->size += whole_lines(slices * ff_tensor_slice(tensor));
    }
    layout->bias = share_named(layout, &tensors, "bias");
    layout->direct = share_named(layout, &tensors, "direct");
    for (int layer = 0; layer < model->layers.dense_count; layer++) {
        layout->dense[layer] = share_named(layout, &tensors, ff_dense_name(layer));
        layout->dense_bias[layer] = share_named(layout, &tensors, ff_dense_bias_name(layer));
    }
    layout->out = share_named(layout, &tensors, "out");
    layout->out_bias = share_named(layout, &tensors, "out_bias");
}

ff_head_layout ff_head_layout_of(const ff_model *model) {
    ff_head_layout layout = {.layers = model->layers};
    const bool network = model->layers.kind == FF_NETWORK;
    if (!network) {
        layout.layers.width = FF_LINEAR_WIDTH;
        layout.layers.head_plies = LINEAR_HEAD_PLIES;
    }
    const int span = layout.layers.head_plies;
    layout.count = ff_head_count(span);
    const int last = FF_PLIES - (layout.count - 1) * span;
    layout.plies = last > span ? last : span;
    if (network)
        lay_out_network(&layout, model);
    else
        layout.size = (size_t)layout.plies * FF_LINEAR_WIDTH;
    return layout;
}

/* Where a ply's `slice` values lie, of a share that begins at `share` in each head. */
static size_t place_of_ply(const ff_head_layout *layout, size_t share, size_t slice, int ply) {
    const int head = ff_head_of(layout->layers.head_plies, ply);
    return head * layout->size + share + (ply - head * layout->layers.head_plies) * slice;
}

size_t ff_head_place(const ff_head_layout *layout, const ff_tensors *tensors, int tensor,
                     int index) {
    const size_t share = layout->of_tensor[tensor];
    if (tensors->items[tensor].axis == FF_BY_HEAD) return index * layout->size + share;
    return place_of_ply(layout, share, ff_tensor_slice(&tensors->items[tensor]), index);
}

static float uniform(ff_random *random, float limit) {
    return limit * (float)(2 * ff_random_unit(random) - 1);
}

/* A later layer starts near the identity, so that depth does not slow the first steps. */
static void start_layers(const ff_head_layout *layout, uint64_t seed, float *head) {
    const ff_layers *layers = &layout->layers;
    ff_random random = ff_random_stream(seed, 0);
    for (int layer = 0; layer < layers->dense_count; layer++) {
        const int inputs = layer ? layers->units[layer - 1] : layers->width;
        const int units = layers->units[layer];
        const float limit = (layer ? DEEP_START : DENSE_START) / sqrtf((float)inputs);
        for (int j = 0; j < units; j++)
            for (int i = 0; i < inputs; i++)
                head[layout->dense[layer] + i * units + j] =
                    uniform(&random, limit) + (float)(layer && i == j);
    }
    for (int j = 0; j < layers->units[layers->dense_count - 1]; j++)
        head[layout->out + j] = j % 2 ? OUT_START : -OUT_START;
}

/* A network starts as the linear model in its first channels, and scores 0 like it. All heads
 * start alike, so that they agree on what a row's values mean. */
void ff_heads_start(const ff_head_layout *layout, uint64_t seed, float *values) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    const bool network = layout->layers.kind == FF_NETWORK;
    for (int ply = 0; ply < FF_PLIES; ply++) {
        float *direct = values + place_of_ply(layout, layout->direct, layout->layers.width, ply);
        for (int k = 0; k < FF_BASIS; k++)
            direct[k] = (network ? DIRECT_START : 1) * (float)basis[ply][k] / FF_BASIS_ONE;
    }
    for (int head = 0; network && head < layout->count; head++)
        start_layers(layout, seed, values + head * layout->size);
}

static float *take_matrix(float **room, int columns) {
    float *matrix = *room;
    *room += (size_t)FF_MAX_BATCH * columns;
    return matrix;
}

ff_head_batch *ff_head_batch_new(const ff_head_layout *layout) {
    const ff_layers *layers = &layout->layers;
    size_t columns = (size_t)layers->width;
    for (int layer = 0; layer <= layers->dense_count; layer++)
        columns += (size_t)ff_layer_inputs(layers, layer);
    const size_t floats = 2 * columns * FF_MAX_BATCH + layout->size;
    ff_head_batch *batch = ff_table_alloc(sizeof *batch + floats * sizeof(float));
    if (!batch) return NULL;
    float *room = batch->room;
    batch->sums = take_matrix(&room, layers->width);
    batch->sums_gradient = take_matrix(&room, layers->width);
    for (int layer = 0; layer <= layers->dense_count; layer++) {
        batch->values[layer] = take_matrix(&room, ff_layer_inputs(layers, layer));
        batch->values_gradient[layer] = take_matrix(&room, ff_layer_inputs(layers, layer));
    }
    batch->gradient = room;
    return batch;
}
