#include "exchange/parameters.h"
#include "base/memory.h"
#include <string.h>

static int network_parameters(ff_network *network, uint64_t rows, ff_parameter *out) {
    const uint64_t width = (uint64_t)network->width;
    const ff_parameter all[FF_MAX_PARAMETERS] = {
        {"vectors", FF_H5_I8, FF_H5_SHAPE(rows, width), network->vectors, 0},
        {"bias", FF_H5_I16, FF_H5_SHAPE(FF_PLIES, width), network->bias, sizeof *network->bias},
        {"direct", FF_H5_I16, FF_H5_SHAPE(FF_PLIES, width), network->direct,
         sizeof *network->direct},
        {"hidden", FF_H5_I16, FF_H5_SHAPE(FF_HEADS, width, FF_HIDDEN), network->hidden,
         sizeof *network->hidden},
        {"hidden_bias", FF_H5_I32, FF_H5_SHAPE(FF_HEADS, FF_HIDDEN), network->hidden_bias, 0},
        {"out", FF_H5_I16, FF_H5_SHAPE(FF_HEADS, FF_HIDDEN), network->out, 0},
        {"out_bias", FF_H5_I32, FF_H5_SHAPE(FF_PLIES), network->out_bias, 0}};
    memcpy(out, all, sizeof all);
    return FF_MAX_PARAMETERS;
}

int ff_weights_parameters(const ff_weights *weights, ff_parameter out[FF_MAX_PARAMETERS]) {
    const ff_pattern_set *set = weights->set;
    if (weights->network) return network_parameters(weights->network, set->rows, out);
    if (weights->coefficients)
        *out = (ff_parameter){"coefficients", FF_H5_I16, FF_H5_SHAPE(set->rows, FF_BASIS),
                              weights->coefficients, 0};
    else
        *out = (ff_parameter){"tables", FF_H5_I16, FF_H5_SHAPE(FF_PLIES, set->entries),
                              weights->tables, 0};
    return 1;
}

size_t ff_parameter_count(const ff_parameter *parameter) {
    size_t count = 1;
    for (int i = 0; i < parameter->shape.rank; i++) count *= parameter->shape.size[i];
    return count;
}

size_t ff_parameter_bytes(const ff_parameter *parameter) {
    return ff_parameter_count(parameter) * ff_h5_type_size(parameter->type);
}

int32_t ff_parameter_at(const ff_parameter *parameter, size_t index) {
    const char *data = parameter->data;
    if (parameter->stride) {
        const size_t slice = ff_parameter_count(parameter) / parameter->shape.size[0];
        data += index / slice * parameter->stride;
        index %= slice;
    }
    if (parameter->type == FF_H5_I8) return ((const int8_t *)data)[index];
    if (parameter->type == FF_H5_I16) return ((const int16_t *)data)[index];
    return ((const int32_t *)data)[index];
}

void ff_parameter_get(const ff_parameter *parameter, void *dense) {
    const size_t slices = parameter->stride ? parameter->shape.size[0] : 1;
    const size_t size = ff_parameter_bytes(parameter) / slices;
    for (size_t i = 0; i < slices; i++)
        memcpy((char *)dense + i * size, (char *)parameter->data + i * parameter->stride, size);
}

void ff_parameter_set(const ff_parameter *parameter, const void *dense) {
    const size_t slices = parameter->stride ? parameter->shape.size[0] : 1;
    const size_t size = ff_parameter_bytes(parameter) / slices;
    for (size_t i = 0; i < slices; i++)
        memcpy((char *)parameter->data + i * parameter->stride, (const char *)dense + i * size,
               size);
}

static const char *const scoring_names[] = {[FF_SCORING_PLAIN] = "plain",
                                            [FF_SCORING_EDAX] = "edax",
                                            [FF_SCORING_EGAROUCID] = "egaroucid",
                                            [FF_SCORING_ZEBRA] = "zebra"};

const char *ff_scoring_name(ff_scoring scoring) {
    return scoring_names[scoring];
}

ff_error *ff_scoring_parse(const char *name, ff_scoring *scoring) {
    for (size_t i = 0; i < FF_COUNT(scoring_names); i++)
        if (strcmp(name, scoring_names[i]) == 0) {
            *scoring = (ff_scoring)i;
            return NULL;
        }
    return FF_FAIL("unknown scoring '%.60s'", name);
}
