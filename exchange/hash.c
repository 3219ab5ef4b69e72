#include "exchange/weights_file.h"
#include <string.h>
#include <xxhash.h>

uint64_t ff_weights_hash(const ff_weights *weights) {
    const ff_pattern_set *set = weights->set;
    const ff_network *network = weights->network;
    uint64_t hash = XXH3_64bits_withSeed(set->text, strlen(set->text), weights->scoring);
    if (weights->coefficients)
        return XXH3_64bits_withSeed(weights->coefficients, sizeof(int16_t) * set->rows * FF_BASIS,
                                    hash);
    if (!network)
        return XXH3_64bits_withSeed(weights->tables, sizeof(int16_t) * set->entries * FF_PLIES,
                                    hash);
    hash = XXH3_64bits_withSeed(network->vectors, (size_t)set->rows * network->width, hash);
    const size_t first = offsetof(ff_network, bias);
    const size_t end = offsetof(ff_network, out_bias) + sizeof network->out_bias;
    return XXH3_64bits_withSeed((const char *)network + first, end - first, hash);
}
