/* A C header with the weights and a scoring function. The largest array is written as strings,
 * which compilers read many times faster than numbers. */
#include "exchange/exports/arrays.h"
#include "exchange/exports/portable.h"
#include <string.h>

enum { LINE_BYTES = 64, ZERO = 'O' }; /* with ZERO added, small values are printable */

static const char preamble[] =
    "/* An Othello evaluator, written by flipforge. C99 or C++11; include it in one source file.\n"
    " *\n"
    " *     int ffeval_score(uint64_t mover, uint64_t opponent);\n"
    " *\n"
    " * Bit 0 is a1, bit 7 is h1 and bit 63 is h8. The score is the mover's expected final\n"
    " * margin, with FFEVAL_DISC units in a disc. It knows nothing of passes or the end. */\n"
    "#ifndef FFEVAL_H\n#define FFEVAL_H\n#include <stdint.h>\n\n#define FFEVAL_DISC 128\n";

static const char helpers[] =
    "\nstatic inline int ffeval_count(uint64_t bits) {\n"
    "    bits -= bits >> 1 & 0x5555555555555555u;\n"
    "    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);\n"
    "    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);\n"
    "}\n\n"
    "static inline int ffeval_clamp(int value, int low, int high) {\n"
    "    return value < low ? low : value > high ? high : value;\n"
    "}\n";

static const char mobility[] =
    "\n/* The number of legal moves, at most 31. */\n"
    "static inline int ffeval_mobility(uint64_t mover, uint64_t opponent) {\n"
    "    static const int steps[4] = {8, 1, 7, 9};\n"
    "    uint64_t moves = 0;\n"
    "    for (int d = 0; d < 4; d++) {\n"
    "        const uint64_t through = d ? opponent & 0x7e7e7e7e7e7e7e7eu : opponent;\n"
    "        uint64_t up = 0, down = 0;\n"
    "        for (int i = 0; i < 6; i++) {\n"
    "            up = (up | mover) << steps[d] & through;\n"
    "            down = (down | mover) >> steps[d] & through;\n"
    "        }\n"
    "        moves |= up << steps[d] | down >> steps[d];\n"
    "    }\n"
    "    return ffeval_clamp(ffeval_count(moves & ~(mover | opponent)), 0, 31);\n"
    "}\n";

static const char lookups[] =
    "\nstatic inline int ffeval_score(uint64_t mover, uint64_t opponent) {\n"
    "    const int ply = ffeval_clamp(ffeval_count(mover | opponent) - 4, 0, 60);\n"
    "    /* A pattern's index has a base-3 digit a square: 0 mover, 1 opponent, 2 empty. */\n"
    "    int entries[FFEVAL_LOOKUPS];\n"
    "    for (int i = 0; i < FFEVAL_LOOKUPS; i++) entries[i] = ffeval_offsets[i];\n"
    "    for (int square = 0; square < 64; square++) {\n"
    "        const int digit = mover >> square & 1 ? 0 : opponent >> square & 1 ? 1 : 2;\n"
    "        for (int i = 0; i < FFEVAL_LOOKUPS; i++)\n"
    "            entries[i] += digit * ffeval_place_values[square * FFEVAL_LOOKUPS + i];\n"
    "    }\n";

static const char int16_reader[] =
    "\nstatic inline int ffeval_weight(int32_t index) {\n"
    "    const char *bytes = ffeval_weights[index / 32] + index % 32 * 2;\n"
    "    return (int16_t)((uint8_t)bytes[0] + 256 * (uint8_t)bytes[1] - 257 * 'O');\n"
    "}\n";

static const char tables_sum[] =
    "    int sum = 0;\n"
    "    for (int i = 0; i < FFEVAL_LOOKUPS; i++)\n"
    "        sum += ffeval_weight(ply * FFEVAL_ENTRIES + entries[i]);\n";

static const char coefficients_sum[] =
    "    int sum = 0;\n"
    "    for (int i = 0; i < FFEVAL_LOOKUPS; i++) {\n"
    "        const int32_t first = ffeval_rows[entries[i]] * FFEVAL_BASIS;\n"
    "        int32_t weight = 1 << (FFEVAL_BASIS_SHIFT - 1);\n"
    "        for (int k = 0; k < FFEVAL_BASIS; k++)\n"
    "            weight += ffeval_weight(first + k) * ffeval_basis[ply * FFEVAL_BASIS + k];\n"
    "        sum += ffeval_clamp(weight >> FFEVAL_BASIS_SHIFT, -32767, 32767);\n"
    "    }\n";

static const char network_sum[] =
    "    int16_t sums[FFEVAL_WIDTH];\n"
    "    for (int c = 0; c < FFEVAL_WIDTH; c++) sums[c] = ffeval_bias[ply * FFEVAL_WIDTH + c];\n"
    "    for (int i = 0; i < FFEVAL_LOOKUPS; i++) {\n"
    "        const int32_t first = ffeval_rows[entries[i]] * FFEVAL_WIDTH;\n"
    "        const char *vector = ffeval_weights[first / 64] + first % 64;\n"
    "        for (int c = 0; c < FFEVAL_WIDTH; c++)\n"
    "            sums[c] = (int16_t)(sums[c] + (int8_t)(vector[c] - 'O'));\n"
    "    }\n"
    "    const int head = ffeval_clamp(ply / 4, 0, FFEVAL_HEADS - 1);\n"
    "    uint32_t total = (uint32_t)ffeval_out_bias[ply], hidden[FFEVAL_HIDDEN];\n"
    "    for (int j = 0; j < FFEVAL_HIDDEN; j++)\n"
    "        hidden[j] = (uint32_t)ffeval_hidden_bias[head * FFEVAL_HIDDEN + j];\n"
    "    for (int c = 0; c < FFEVAL_WIDTH; c++) {\n"
    "        const int active = ffeval_clamp(sums[c], 0, FFEVAL_ACTIVE);\n"
    "        const int16_t *row = ffeval_hidden + (head * FFEVAL_WIDTH + c) * FFEVAL_HIDDEN;\n"
    "        for (int j = 0; j < FFEVAL_HIDDEN; j++) hidden[j] += (uint32_t)(active * row[j]);\n"
    "        total += (uint32_t)(sums[c] * ffeval_direct[ply * FFEVAL_WIDTH + c]);\n"
    "    }\n"
    "    for (int j = 0; j < FFEVAL_HIDDEN; j++) {\n"
    "        const int unit = (int32_t)hidden[j] >> FFEVAL_HIDDEN_SHIFT;\n"
    "        total += (uint32_t)(ffeval_clamp(unit, 0, FFEVAL_ACTIVE) *\n"
    "                            ffeval_out[head * FFEVAL_HIDDEN + j]);\n"
    "    }\n"
    "    const int sum = (int32_t)total >> FFEVAL_OUTPUT_SHIFT;\n";

static const char *const scores[] = {
    [FF_SCORING_PLAIN] = "ffeval_clamp(sum, -64 * FFEVAL_DISC, 64 * FFEVAL_DISC)",
    [FF_SCORING_EDAX] = "FFEVAL_DISC * ffeval_clamp((sum + (sum < 0 ? -64 : 64)) / 128, -63, 63)",
    [FF_SCORING_EGAROUCID] =
        "FFEVAL_DISC * ffeval_clamp((sum + (sum < 0 ? -64 : 64)) / 128, -64, 64)",
    [FF_SCORING_ZEBRA] = "(int16_t)sum"};

static void add_code(ff_bytes *out, const char *code) {
    ff_bytes_add(out, code, strlen(code));
}

static void add_constant(ff_bytes *out, const char *name, int value) {
    ff_bytes_print(out, "#define FFEVAL_%s %d\n", name, value);
}

static void add_numbers(ff_bytes *out, ff_tensor array) {
    const size_t count = ff_tensor_count(&array);
    ff_bytes_print(out, "\nstatic const int%zu_t ffeval_%s[%zu] = {", 8 * (size_t)array.type,
                   array.name, count);
    for (size_t i = 0; i < count; i++)
        ff_bytes_print(out, "%s%d,", i % 16 ? "" : "\n", ff_tensor_at(&array, i));
    add_code(out, "\n};\n");
}

static void add_character(ff_bytes *out, uint8_t byte) {
    const char escape[4] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
    if (byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte)) /* ? would start trigraphs */
        ff_bytes_add(out, &byte, 1);
    else
        ff_bytes_add(out, escape, sizeof escape);
}

static void add_strings(ff_bytes *out, const ff_tensor *array) {
    const size_t size = (size_t)array->type, count = ff_tensor_count(array);
    ff_bytes_print(out,
                   "\n/* The %s: little-endian int%zu_t values, plus 'O' for each byte. */\n"
                   "static const char ffeval_weights[][%d] = {\n\"",
                   array->name, 8 * size, LINE_BYTES + 1);
    for (size_t i = 0; i < count; i++) {
        if (i && i * size % LINE_BYTES == 0) add_code(out, "\",\n\"");
        const uint32_t value = (uint32_t)(ff_tensor_at(array, i) + 257 * ZERO);
        for (size_t b = 0; b < size; b++) add_character(out, (uint8_t)(value >> 8 * b));
    }
    add_code(out, "\"};\n");
}

/* The scalar features come last, as lookups that no square changes. */
static void add_lookups(ff_bytes *out, const ff_feature_set *set) {
    uint32_t offsets[FF_MAX_LOOKUPS];
    int16_t place_values[64 * FF_MAX_LOOKUPS] = {0};
    uint64_t count = (uint64_t)set->placement_count;
    memcpy(offsets, set->groups[0].offset, count * sizeof *offsets);
    offsets[count++] = set->bias_offset;
    if (ff_offset_of(set, FF_KIND_discs)) offsets[count++] = ff_offset_of(set, FF_KIND_discs);
    if (ff_offset_of(set, FF_KIND_mobility)) offsets[count++] = ff_offset_of(set, FF_KIND_mobility);
    for (int square = 0; square < 64; square++)
        memcpy(place_values + square * count, set->groups[0].place_value[square],
               (size_t)set->placement_count * sizeof *place_values);
    add_constant(out, "LOOKUPS", (int)count);
    add_constant(out, "ENTRIES", (int)set->entries);
    add_numbers(out, ff_array("offsets", FF_INT32, FF_H5_SHAPE(count), offsets));
    add_numbers(out, ff_array("place_values", FF_INT16, FF_H5_SHAPE(64, count), place_values));
}

static void add_parameters(ff_bytes *out, const ff_weights *weights) {
    const ff_feature_set *set = weights->set;
    if (weights->network) {
        add_constant(out, "WIDTH", weights->model.layers.width);
        add_constant(out, "HEADS", 15);
        add_constant(out, "HIDDEN", 32);
        add_constant(out, "ACTIVE", FF_MAX_ACTIVE);
        add_constant(out, "HIDDEN_SHIFT", FF_DENSE_SHIFT);
        add_constant(out, "OUTPUT_SHIFT", FF_OUTPUT_SHIFT);
    }
    if (weights->model.layers.kind == FF_LINEAR) {
        int16_t basis[FF_PLIES][FF_BASIS];
        ff_basis(basis);
        add_constant(out, "BASIS", FF_BASIS);
        add_constant(out, "BASIS_SHIFT", FF_BASIS_SHIFT);
        add_numbers(out, ff_array("basis", FF_INT16, FF_H5_SHAPE(FF_PLIES, FF_BASIS), basis));
    }
    if (weights->network || weights->model.layers.kind == FF_LINEAR)
        add_numbers(out, ff_array("rows", FF_INT32, FF_H5_SHAPE(set->entries), set->row_of));
    const ff_tensor *parameters = weights->tensors.items;
    const int count = weights->tensors.count;
    for (int i = 1; i < count; i++) add_numbers(out, parameters[i]);
    add_strings(out, &parameters[0]);
    if (!weights->network) add_code(out, int16_reader);
}

ff_error *ff_export_c(const ff_weights *weights, ff_bytes *out) {
    if (!ff_model_is_version_1(&weights->model))
        return FF_FAIL("this format cannot hold this model");
    const ff_feature_set *set = weights->set;
    add_code(out, preamble);
    add_lookups(out, set);
    add_parameters(out, weights);
    add_code(out, helpers);
    if (ff_offset_of(set, FF_KIND_mobility)) add_code(out, mobility);
    add_code(out, lookups);
    if (ff_offset_of(set, FF_KIND_discs))
        ff_bytes_print(out, "    entries[%d] += ffeval_count(mover);\n", set->placement_count + 1);
    if (ff_offset_of(set, FF_KIND_mobility))
        add_code(out, "    entries[FFEVAL_LOOKUPS - 1] +=\n        32 * ffeval_mobility(mover, "
                      "opponent) + ffeval_mobility(opponent, mover);\n");
    add_code(out, weights->network                          ? network_sum
                  : weights->model.layers.kind == FF_LINEAR ? coefficients_sum
                                                            : tables_sum);
    ff_bytes_print(out, "    return %s;\n}\n\n#endif\n", scores[weights->scoring]);
    return NULL;
}
