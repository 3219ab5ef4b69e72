/* Edax's eval.dat: a header, then for each ply the packed tables and a bias. */
#include "base/memory.h"
#include "exchange/engines/engine.h"
#include <string.h>

enum {
    HEADER = 28 /* bytes */,
    BLOCK = 114364 /* words of a ply */,
    BIAS = BLOCK - 1,
    FILE_SIZE = HEADER + 2 * FF_PLIES * BLOCK
};

/* Like the engine, these are content with either of the two magic words. */
static bool is_big_endian(const uint8_t *header) {
    return memcmp(header, "EDAX", 4) == 0 || memcmp(header + 4, "EVAL", 4) == 0;
}

static bool recognises(const uint8_t *data, size_t size) {
    return size >= 8 && (is_big_endian(data) || memcmp(data, "XADE", 4) == 0 ||
                         memcmp(data + 4, "LAVE", 4) == 0);
}

static ff_error *read_edax(const uint8_t *data, size_t size, ff_weights *weights) {
    if (size < FILE_SIZE)
        return FF_FAIL("this Edax file is cut short: it has %zu of %d bytes", size, FILE_SIZE);
    const ff_feature_set *set = weights->set;
    FF_SCOPED uint32_t *order = FF_OWN(ff_packed_order(set, FF_EMPTY_IS_2));
    if (!order) return FF_NO_MEMORY();
    const bool big_endian = is_big_endian(data);
    for (int ply = 0; ply < FF_PLIES; ply++) {
        const uint8_t *block = data + HEADER + 2 * ply * BLOCK;
        int16_t *table = ff_ply_table(weights, ply);
        for (uint32_t entry = 0; entry < set->bias_offset; entry++)
            table[entry] = ff_word_at(block, order[entry], big_endian);
        table[set->bias_offset] = ff_word_at(block, BIAS, big_endian);
    }
    return ff_engine_keep_source(weights, data, HEADER);
}

static ff_error *write_edax(const ff_weights *weights, ff_bytes *out) {
    /* Version 3.2.5, and no date. */
    static const uint8_t fresh[HEADER] = "XADELAVE\3\0\0\0\2\0\0\0\5";
    const bool imported = weights->source_size == HEADER && recognises(weights->source, HEADER);
    const uint8_t *header = imported ? weights->source : fresh;
    const bool big_endian = is_big_endian(header);
    const ff_feature_set *set = weights->set;
    FF_SCOPED uint32_t *order = FF_OWN(ff_packed_order(set, FF_EMPTY_IS_2));
    FF_SCOPED int16_t *block = FF_OWN(calloc(BLOCK, sizeof *block));
    if (!order || !block) return FF_NO_MEMORY();
    ff_bytes_add(out, header, HEADER);
    for (int ply = 0; ply < FF_PLIES; ply++) {
        const int16_t *table = ff_ply_table(weights, ply);
        for (uint32_t entry = 0; entry < set->bias_offset; entry++)
            block[order[entry]] = table[entry];
        block[BIAS] = table[set->bias_offset];
        for (int i = 0; i < BLOCK; i++) ff_bytes_add_word(out, block[i], big_endian);
    }
    return NULL;
}

const ff_engine_format ff_edax_format = {.name = "edax",
                                         .scoring = FF_SCORING_EDAX,
                                         .plies = FF_PLIES,
                                         .step = 1,
                                         .low = INT16_MIN,
                                         .high = INT16_MAX,
                                         .recognises = recognises,
                                         .read = read_edax,
                                         .write = write_edax};
