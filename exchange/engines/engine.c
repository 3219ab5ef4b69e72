#include "exchange/engines/engine.h"
#include "base/memory.h"
#include "exchange/model_file.h"
#include <string.h>

/* Egaroucid's file has no magic number, so it is tried last. */
static const ff_engine_format *const engines[] = {&ff_edax_format, &ff_zebra_format,
                                                  &ff_egaroucid_format};

ff_error *ff_engine_weights_new(const ff_engine_format *engine, ff_weights **out) {
    ff_model model;
    FF_TRY(ff_model_open(engine->name, &model));
    model.layers.kind = FF_TABLES;
    ff_error *error = ff_weights_new(&model, out);
    if (!error) (*out)->scoring = engine->scoring;
    return error;
}

static const ff_engine_format *recognise(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < FF_COUNT(engines); i++)
        if (engines[i]->recognises(data, size)) return engines[i];
    return NULL;
}

ff_error *ff_engine_weights_parse(const uint8_t *data, size_t size, ff_weights **out) {
    *out = NULL;
    if (!size) return FF_FAIL("it is empty");
    const ff_engine_format *engine = recognise(data, size);
    if (!engine)
        return FF_FAIL("it is not a flipforge weights file, nor a whole one of Edax, Zebra or "
                       "Egaroucid");
    ff_weights *weights = NULL;
    FF_TRY(ff_engine_weights_new(engine, &weights));
    ff_error *error = engine->read(data, size, weights);
    if (error) {
        ff_weights_free(weights);
        return error;
    }
    ff_weights_prepare(weights);
    *out = weights;
    return NULL;
}

ff_error *ff_engine_keep_source(ff_weights *weights, const uint8_t *data, size_t size) {
    weights->source = malloc(size);
    if (!weights->source) return FF_NO_MEMORY();
    memcpy(weights->source, data, size);
    weights->source_size = size;
    return NULL;
}

static uint32_t exchange_ones_and_twos(uint32_t index) {
    uint32_t result = 0;
    for (uint32_t power = 1; index; index /= 3, power *= 3) result += (3 - index % 3) % 3 * power;
    return result;
}

uint32_t *ff_packed_order(const ff_feature_set *set, ff_empty_digit empty) {
    uint32_t *order = calloc(set->bias_offset, sizeof *order);
    FF_SCOPED uint32_t *rank = FF_OWN(calloc(set->rows, sizeof *rank)); /* from 1; 0 is unseen */
    if (!order || !rank) {
        free(order);
        return NULL;
    }
    uint32_t seen = 0;
    for (int t = 0; t < set->pattern_count; t++)
        for (uint32_t index = 0; index < set->features.items[t].size; index++) {
            const uint32_t entry = set->features.items[t].offset +
                                   (empty == FF_EMPTY_IS_2 ? index : exchange_ones_and_twos(index));
            if (!rank[set->row_of[entry]]) rank[set->row_of[entry]] = ++seen;
            order[entry] = rank[set->row_of[entry]] - 1;
        }
    return order;
}
