/* Zebra's coeffs2.bin: gzipped big-endian words. A list of stages, then for each a constant, a
 * parity term and the packed tables. The plies between stages are interpolated. */
#include "base/memory.h"
#include "exchange/engines/engine.h"
#include "exchange/engines/extremes.h"
#include "exchange/pack.h"
#include <math.h>
#include <string.h>

enum {
    MAGIC_1 = 5358,
    MAGIC_2 = 9793,
    PLIES = 60,
    CONSTANT = 0,
    PARITY = 1,
    TABLES = 2,
    BLOCK = 113879,   /* words of a stage */
    HEADER_WORDS = 3, /* the two magic numbers, and the count of stages */
    SCALE = 4,        /* file units in a score unit */
    VICTORY = 29000   /* a sum this large is taken for a finished game; a little later it wraps */
};

/* The stored stages and, after them, the built-in one at ply 60. */
typedef struct {
    int count, ply[PLIES + 1];
    int16_t (*blocks)[BLOCK];
} stages;

static bool recognises(const uint8_t *data, size_t size) {
    return size >= (size_t)2 * HEADER_WORDS && ff_word_at(data, 0, true) == MAGIC_1 &&
           ff_word_at(data, 1, true) == MAGIC_2;
}

static size_t file_size(int stored) {
    return 2 * (HEADER_WORDS + (size_t)stored * (1 + BLOCK));
}

static ff_error *read_header(const uint8_t *data, size_t size, stages *out) {
    const int stored = ff_word_at(data, 2, true) - 1;
    if (stored < 1 || stored > PLIES)
        return FF_FAIL("this Zebra file claims %d stages; it can have 1 to %d", stored, PLIES);
    if (size < file_size(stored))
        return FF_FAIL("this Zebra file is cut short: unzipped it has %zu of %zu bytes", size,
                       file_size(stored));
    for (int i = 0; i < stored; i++) {
        out->ply[i] = ff_word_at(data, HEADER_WORDS + (size_t)i, true);
        if (out->ply[i] <= (i ? out->ply[i - 1] : -1) || out->ply[i] >= PLIES)
            return FF_FAIL("the stages of this Zebra file do not rise from 0 to %d", PLIES - 1);
    }
    out->ply[stored] = PLIES;
    out->count = stored + 1;
    return NULL;
}

/* The last stage counts discs: each is shared out among the placements that hold its square. */
static void count_discs(const ff_feature_set *set, const uint32_t *order, int16_t *block) {
    int holders[FF_SQUARES] = {0};
    for (int square = 0; square < FF_SQUARES; square++)
        for (int p = 0; p < set->placement_count; p++)
            holders[square] += ff_place_value(set, p, square) != 0;
    for (int t = 0; t < set->pattern_count; t++) {
        const ff_feature *table = &set->features.items[t];
        for (uint32_t index = 0; index < table->size; index++) {
            double discs = 0;
            uint32_t rest = index;
            for (int i = table->length - 1; i >= 0; i--, rest /= 3)
                if (rest % 3 != 2) discs += (rest % 3 ? -1.0 : 1.0) / holders[table->squares[i]];
            block[TABLES + order[table->offset + index]] = (int16_t)floor(FF_DISC * discs + 0.5);
        }
    }
}

/* Plies share their weights in pairs, and each weight is rounded by itself. */
static void interpolate(const stages *all, int ply, int16_t *block) {
    int above = 0;
    while (above + 1 < all->count && all->ply[above] < ply) above++;
    if (above == 0) {
        memcpy(block, all->blocks[0], sizeof all->blocks[0]);
        return;
    }
    const int low = all->ply[above - 1];
    const int high = all->ply[above];
    const int at = ply + (high - ply) % 2;
    const int16_t *first = all->blocks[above - 1];
    const int16_t *second = all->blocks[above];
    for (int i = 0; i < BLOCK; i++)
        block[i] = (int16_t)(((high - at) * first[i] + (at - low) * second[i]) / (high - low));
}

static ff_error *read_zebra(const uint8_t *data, size_t size, ff_weights *weights) {
    stages all = {0};
    FF_TRY(read_header(data, size, &all));
    const ff_feature_set *set = weights->set;
    FF_SCOPED uint32_t *order = FF_OWN(ff_packed_order(set, FF_EMPTY_IS_1));
    FF_SCOPED void *memory = FF_OWN(calloc((size_t)all.count + 1, sizeof *all.blocks));
    if (!order || !memory) return FF_NO_MEMORY();
    all.blocks = memory;
    const int stored = all.count - 1;
    for (int stage = 0; stage < stored; stage++)
        for (size_t i = 0, first = HEADER_WORDS + stored + stage * BLOCK; i < BLOCK; i++)
            all.blocks[stage][i] = (int16_t)(ff_word_at(data, first + i, true) / SCALE);
    count_discs(set, order, all.blocks[stored]);
    int16_t *block = all.blocks[all.count];
    for (int ply = 0; ply < FF_PLIES; ply++) {
        interpolate(&all, ply, block);
        int16_t *table = ff_ply_table(weights, ply);
        for (uint32_t entry = 0; entry < set->bias_offset; entry++)
            table[entry] = block[TABLES + order[entry]];
        table[set->bias_offset] = (int16_t)(block[CONSTANT] + ply % 2 * block[PARITY]);
    }
    return ff_engine_keep_source(weights, data, file_size(stored));
}

/* Whether the file that these weights were imported from still describes them. */
static bool source_is_current(const ff_weights *weights) {
    if (!weights->source || !recognises(weights->source, weights->source_size)) return false;
    ff_weights *again = NULL;
    ff_error *error = ff_engine_weights_parse(weights->source, weights->source_size, &again);
    const size_t size = (size_t)PLIES * weights->set->entries * sizeof *weights->tables;
    const bool same = !error && again->scoring == FF_SCORING_ZEBRA &&
                      memcmp(again->tables, weights->tables, size) == 0;
    ff_error_free(error);
    ff_weights_free(again);
    return same;
}

/* A stage for every ply turns the interpolation off. */
static ff_error *write_stages(const ff_weights *weights, ff_bytes *out) {
    const ff_feature_set *set = weights->set;
    FF_SCOPED uint32_t *order = FF_OWN(ff_packed_order(set, FF_EMPTY_IS_1));
    FF_SCOPED int16_t *block = FF_OWN(calloc(BLOCK, sizeof *block));
    if (!order || !block) return FF_NO_MEMORY();
    ff_bytes_add_word(out, MAGIC_1, true);
    ff_bytes_add_word(out, MAGIC_2, true);
    ff_bytes_add_word(out, PLIES + 1, true);
    for (int ply = 0; ply < PLIES; ply++) ff_bytes_add_word(out, ply, true);
    for (int ply = 0; ply < PLIES; ply++) {
        const int16_t *table = ff_ply_table(weights, ply);
        for (uint32_t entry = 0; entry < set->bias_offset; entry++)
            block[TABLES + order[entry]] = table[entry];
        block[CONSTANT] = table[set->bias_offset];
        for (int i = 0; i < BLOCK; i++) ff_bytes_add_word(out, block[i] * SCALE, true);
    }
    return out->failed ? FF_NO_MEMORY() : NULL;
}

static ff_error *write_zebra(const ff_weights *weights, ff_bytes *out) {
    const int largest = ff_largest_sum(weights);
    if (largest >= VICTORY)
        return FF_FAIL("these weights would overflow in Zebra: they add up to %d discs in some "
                       "games, and its 16-bit sum is safe up to %d",
                       largest / FF_DISC, VICTORY / FF_DISC);
    if (source_is_current(weights)) {
        ff_gzip(out, weights->source, weights->source_size);
        return NULL;
    }
    ff_bytes plain = {0};
    ff_error *error = write_stages(weights, &plain);
    if (!error) ff_gzip(out, plain.data, plain.size);
    free(plain.data);
    return error;
}

const ff_engine_format ff_zebra_format = {.name = "zebra",
                                          .scoring = FF_SCORING_ZEBRA,
                                          .plies = PLIES,
                                          .step = 1,
                                          .low = INT16_MIN / SCALE,
                                          .high = INT16_MAX / SCALE,
                                          .recognises = recognises,
                                          .read = read_zebra,
                                          .write = write_zebra};
