/* What identifies weights: their model, their scoring and the values of their tensors. */
#include "exchange/weights_file.h"
#include <string.h>
#include <xxhash.h>

enum { OLD_WIDTH = 64, OLD_HEADS = 15, OLD_UNITS = 32, OLD_PLACEMENTS = 64, OLD_PATTERNS = 32 };

bool ff_model_is_version_1(const ff_model *model) {
    const ff_layers *layers = &model->layers;
    const ff_layers plain = ff_plain_network(layers->width == 32 ? 32 : OLD_WIDTH);
    if (layers->kind == FF_NETWORK && !ff_layers_equal(layers, &plain)) return false;
    ff_feature_list list = {0};
    ff_error_free(ff_model_features(model, &list)); /* it has been read once before */
    int patterns = 0;
    int placements = 0;
    for (const ff_feature *feature = list.items; feature < list.items + list.count; feature++) {
        if (feature->kind > FF_KIND_mobility || (feature->length && !feature->incremental))
            return false;
        patterns += feature->incremental;
        placements += feature->incremental ? feature->placements : 0;
    }
    return patterns <= OLD_PATTERNS && placements <= OLD_PLACEMENTS;
}

/* Version 1 hashed a network's small tensors as this one block, with zeros beyond its width. */
typedef struct {
    int16_t bias[FF_PLIES][OLD_WIDTH], direct[FF_PLIES][OLD_WIDTH];
    int16_t hidden[OLD_HEADS][OLD_WIDTH][OLD_UNITS], out[OLD_HEADS][OLD_UNITS];
    int32_t hidden_bias[OLD_HEADS][OLD_UNITS], out_bias[FF_PLIES];
} old_block;

static void spread(const ff_weights *weights, const char *name, void *room, size_t room_bytes) {
    const ff_tensor *tensor = ff_tensors_find(&weights->tensors, name);
    const size_t slices = tensor->shape[0];
    const size_t bytes = ff_tensor_bytes(tensor) / slices;
    for (size_t i = 0; i < slices; i++)
        memcpy((char *)room + i * (room_bytes / slices), (char *)tensor->data + i * bytes, bytes);
}

static uint64_t hash_old_block(const ff_weights *weights, uint64_t seed) {
    old_block block = {0};
    spread(weights, "bias", block.bias, sizeof block.bias);
    spread(weights, "direct", block.direct, sizeof block.direct);
    spread(weights, "hidden", block.hidden, sizeof block.hidden);
    spread(weights, "out", block.out, sizeof block.out);
    spread(weights, "hidden_bias", block.hidden_bias, sizeof block.hidden_bias);
    spread(weights, "out_bias", block.out_bias, sizeof block.out_bias);
    return XXH3_64bits_withSeed(&block, sizeof block, seed);
}

static uint64_t hash_tensor(const ff_tensor *tensor, uint64_t seed) {
    return XXH3_64bits_withSeed(tensor->data, ff_tensor_bytes(tensor), seed);
}

uint64_t ff_weights_hash(const ff_weights *weights) {
    const bool old = ff_model_is_version_1(&weights->model);
    char whole[FF_MODEL_TEXT];
    const char *text = old ? weights->model.features : ff_model_text(&weights->model, whole);
    uint64_t hash = XXH3_64bits_withSeed(text, strlen(text), weights->scoring);
    hash = hash_tensor(&weights->tensors.items[0], hash);
    if (old && weights->network) return hash_old_block(weights, hash);
    for (int t = 1; t < weights->tensors.count; t++)
        hash = hash_tensor(&weights->tensors.items[t], hash);
    return hash;
}
