/* A C header: the model's constants and arrays, and then the code of c_header.h.in, which those
 * constants cut to size. The largest array is written as strings, which compilers read many times
 * faster than numbers. */
#include "base/memory.h"
#include "eval/features/squares.h"
#include "exchange/exports/arrays.h"
#include "exchange/exports/portable.h"
#include "exchange/exports/prefix.h"
#include "exchange/sources.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define CODE "exchange/exports/c_header.h.in"
enum {
    LINE_BYTES = 64,
    LINE_NUMBERS = 16,
    ZERO = 'O', /* with this added to each byte, small values are printable */
    MACRO_SIZE = 2 * FF_FEATURE_NAME_SIZE
};

static const char preamble[] =
    "/* An Othello evaluator, written by flipforge. C99 or C++11; include it in one source file.\n"
    " *\n"
    " *     int ffeval_score(uint64_t mover, uint64_t opponent);\n"
    " *\n"
    " * Bit 0 is a1, bit 7 is h1 and bit 63 is h8. The score is the mover's expected final\n"
    " * margin, with FFEVAL_DISC units in a disc. It knows nothing of passes or the end. */\n"
    "#ifndef FFEVAL_H\n#define FFEVAL_H\n#include <stddef.h>\n#include <stdint.h>\n\n";

static char *in_capitals(const char *name, char capitals[MACRO_SIZE]) {
    snprintf(capitals, MACRO_SIZE, "%s", name);
    for (char *letter = capitals; *letter; letter++) *letter = (char)toupper(*letter);
    return capitals;
}

static void add_constant(ff_bytes *out, const char *name, int64_t value) {
    char capitals[MACRO_SIZE];
    ff_bytes_print(out, "#define FFEVAL_%s %lld\n", in_capitals(name, capitals), (long long)value);
}

/* `type` is what the header declares, and all values must fit it. */
static void add_numbers(ff_bytes *out, ff_tensor array, ff_tensor_type type) {
    const size_t count = ff_tensor_count(&array);
    ff_bytes_print(out, "\nstatic const int%d_t ffeval_%s[%zu] = {", 8 * type, array.name, count);
    for (size_t i = 0; i < count; i++)
        ff_bytes_print(out, "%s%d,", i % LINE_NUMBERS ? "" : "\n", ff_tensor_at(&array, i));
    ff_bytes_add_text(out, "\n};\n");
}

static void add_integers(ff_bytes *out, const char *name, uint64_t count, void *values) {
    add_numbers(out, ff_array(name, FF_INT32, FF_H5_SHAPE(count), values), FF_INT32);
}

static void add_character(ff_bytes *out, uint8_t byte) {
    const char octal[4] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
    if (byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte)) /* ? would start trigraphs */
        ff_bytes_add(out, &byte, 1);
    else
        ff_bytes_add(out, octal, sizeof octal);
}

static void add_strings(ff_bytes *out, const ff_tensor *array, const char *prefix) {
    const size_t size = (size_t)array->type;
    const size_t count = ff_tensor_count(array);
    ff_bytes_print(out,
                   "\n/* The %s: little-endian int%zu_t values, plus 'O' for each byte. */\n"
                   "static const char %s_weights[][%d] = {\n\"",
                   array->name, 8 * size, prefix, LINE_BYTES + 1);
    for (size_t i = 0; i < count; i++) {
        if (i && i * size % LINE_BYTES == 0) ff_bytes_add_text(out, "\",\n\"");
        const uint32_t value = (uint32_t)(ff_tensor_at(array, i) + (ZERO << 8 | ZERO));
        for (size_t b = 0; b < size; b++) add_character(out, (uint8_t)(value >> 8 * b));
    }
    ff_bytes_add_text(out, "\"};\n");
}

/* FFEVAL_KIND_LOOKUP is a kind's first lookup, and turns on the code for that kind. */
static ff_error *add_kinds(ff_bytes *out, const ff_feature_set *set) {
    for (int kind = 0; kind < FF_KIND_COUNT; kind++) {
        const ff_feature *feature = ff_feature_set_find(set, kind);
        if (!feature || kind == FF_KIND_pattern || kind == FF_KIND_bias) continue;
        char word[FF_FEATURE_NAME_SIZE];
        char name[MACRO_SIZE];
        char macro[MACRO_SIZE];
        snprintf(name, sizeof name, "FFEVAL_%s_LOOKUP", ff_kind_identifier(feature, word));
        if (!strstr(ff_source_text(CODE), in_capitals(name, macro)))
            return ff_kind_not_exported(feature, "c");
        ff_bytes_print(out, "#define %s %d\n", macro, feature->first_lookup);
    }
    return NULL;
}

static void add_network_sizes(ff_bytes *out, const ff_layers *layers) {
    add_constant(out, "WIDTH", layers->width);
    if (layers->products) add_constant(out, "PRODUCTS", layers->width / 2);
    for (int layer = 0; layer < layers->dense_count; layer++)
        add_constant(out, ff_dense_name(layer), layers->units[layer]);
    add_constant(out, "MOST_UNITS", FF_MAX_UNITS);
    add_constant(out, "HEADS", ff_head_count(layers->head_plies));
    add_constant(out, "HEAD_PLIES", layers->head_plies);
    add_constant(out, "ACTIVE", FF_MAX_ACTIVE);
    add_constant(out, "HIDDEN_SHIFT", FF_DENSE_SHIFT);
    add_constant(out, "OUTPUT_SHIFT", FF_OUTPUT_SHIFT);
}

static void add_sizes(ff_bytes *out, const ff_weights *weights) {
    add_constant(out, "DISC", FF_DISC);
    add_constant(out, "LOOKUPS", weights->set->lookups);
    add_constant(out, "ENTRIES", weights->set->entries);
    if (weights->scoring == FF_SCORING_EDAX) add_constant(out, "WHOLE_DISCS", FF_SQUARES - 1);
    if (weights->scoring == FF_SCORING_EGAROUCID) add_constant(out, "WHOLE_DISCS", FF_SQUARES);
    if (weights->scoring == FF_SCORING_ZEBRA) add_constant(out, "WRAPS", 1);
    if (weights->network) add_network_sizes(out, &weights->model.layers);
}

/* Both arrays have a column for every lookup. Those of other kinds have no place values. */
static ff_error *add_patterns(ff_bytes *out, const ff_feature_set *set) {
    const size_t lookups = (size_t)set->lookups;
    uint32_t offsets[FF_MAX_LOOKUPS];
    for (int i = 0; i < set->features.count; i++) {
        const ff_feature *feature = &set->features.items[i];
        for (int p = 0; p < feature->placements; p++)
            offsets[feature->first_lookup + p] = feature->offset;
    }
    add_integers(out, "offsets", lookups, offsets);

    ff_placements patterns;
    FF_TRY(ff_placements_of(set, FF_KIND_pattern, &patterns));
    int32_t values[FF_SQUARES * FF_MAX_LOOKUPS] = {0};
    for (size_t square = 0; square < FF_SQUARES; square++)
        for (size_t p = 0; p < patterns.count; p++)
            values[square * lookups + (size_t)patterns.lookups[p]] =
                patterns.place_values[square * patterns.count + p];
    free(patterns.place_values);
    const bool all_short = patterns.count == (uint64_t)set->placement_count;
    add_numbers(out, ff_array("place_values", FF_INT32, FF_H5_SHAPE(FF_SQUARES, lookups), values),
                all_short ? FF_INT16 : FF_INT32);
    return NULL;
}

static ff_error *add_moves(ff_bytes *out, const ff_feature_set *set) {
    ff_placements all;
    FF_TRY(ff_placements_of(set, FF_KIND_moves, &all));
    add_constant(out, "MOVES_PLACEMENTS", (int64_t)all.count);
    add_constant(out, "MOVES_IMAGES", (int64_t)all.images);
    ff_bytes_print(out, "#define FFEVAL_MOVES_HASH %#xu\n", FF_MOVES_HASH);
    add_integers(out, "moves_place_values", FF_SQUARES * all.count * all.images, all.place_values);
    add_integers(out, "moves_hash_bits", all.count, all.hash_bits);
    free(all.place_values);
    return NULL;
}

static void add_basis(ff_bytes *out) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    add_constant(out, "BASIS", FF_BASIS);
    add_constant(out, "BASIS_SHIFT", FF_BASIS_SHIFT);
    add_numbers(out, ff_array("basis", FF_INT16, FF_H5_SHAPE(FF_PLIES, FF_BASIS), basis), FF_INT16);
}

/* All that comes before the first tensor. */
static ff_error *add_declarations(ff_bytes *out, const ff_weights *weights) {
    const ff_feature_set *set = weights->set;
    const ff_tensors *tensors = &weights->tensors;
    ff_bytes_add_text(out, preamble);
    add_sizes(out, weights);
    FF_TRY(add_kinds(out, set));
    FF_TRY(add_patterns(out, set));
    if (ff_feature_set_find(set, FF_KIND_moves)) FF_TRY(add_moves(out, set));
    if (weights->model.layers.kind == FF_LINEAR) add_basis(out);
    if (tensors->items[0].axis == FF_BY_ROW) add_integers(out, "rows", set->entries, set->row_of);
    for (int t = 1; t < tensors->count; t++)
        add_numbers(out, tensors->items[t], tensors->items[t].type);
    ff_bytes_add(out, "", 1);
    return out->failed ? FF_NO_MEMORY() : NULL;
}

ff_error *ff_export_c(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    const char *prefix = settings->prefix;
    ff_bytes declarations = {0};
    ff_error *error = add_declarations(&declarations, weights);
    if (!error) {
        ff_add_with_prefix(out, (const char *)declarations.data, prefix);
        add_strings(out, &weights->tensors.items[0], prefix);
        ff_add_with_prefix(out, ff_source_text(CODE), prefix);
    }
    free(declarations.data);
    return error;
}
