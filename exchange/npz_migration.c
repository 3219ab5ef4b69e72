/* The npz files of 0.1.0 and 0.2.0 have no text of their model. It follows from their place values,
 * their offsets and the shapes of their tensors; only the features' names are lost. */
#include "base/memory.h"
#include "eval/features/squares.h"
#include "exchange/model_file.h"
#include "exchange/model_formula.h"
#include "exchange/npz.h"
#include <stdio.h>

enum { PATTERN_BASE = 3, MOVES_BASE = 6, USUAL_HEAD_PLIES = 4, MOST_ROW_BITS = 22 };

/* The placements of all features of a kind that has squares. */
typedef struct {
    const char *name; /* of `values` */
    uint32_t base;
    const ff_named_array *values, *offsets, *hash_bits;
} placements;

static ff_error *not_as_exported(const char *name) {
    return FF_FAIL("it has no 'model_text', and '%s' is not as an export wrote it", name);
}

static bool is_list(const ff_named_array *array, uint64_t length) {
    return array && ff_array_has_numbers(array) && array->rank == 1 && array->shape[0] == length;
}

static bool is_sound(const placements *all) {
    const ff_named_array *values = all->values;
    return ff_array_has_numbers(values) && values->rank >= 2 && values->shape[0] == FF_SQUARES &&
           values->shape[1] <= FF_MAX_LOOKUPS && ff_array_count(values) &&
           is_list(all->offsets, values->shape[1]) &&
           (all->base == PATTERN_BASE || is_list(all->hash_bits, values->shape[1]));
}

static double place_value(const placements *all, size_t placement, int square) {
    const size_t count = all->values->shape[1];
    const size_t images = ff_array_count(all->values) / FF_SQUARES / count;
    return ff_array_at(all->values, ((size_t)square * count + placement) * images);
}

/* A feature's first placement gives its squares, the most significant first. */
static bool read_squares(const placements *all, size_t placement, ff_feature *feature) {
    for (int square = 0; square < FF_SQUARES; square++)
        feature->length += place_value(all, placement, square) != 0;
    if (feature->length > FF_MAX_SQUARES) return false;
    double value = 1;
    for (int i = feature->length - 1; i >= 0; i--) {
        for (int square = 0; square < FF_SQUARES; square++)
            if (place_value(all, placement, square) == value) feature->squares[i] = (uint8_t)square;
        value *= all->base;
    }
    return true;
}

static bool add_placement(const placements *all, size_t placement, ff_feature *feature) {
    for (int symmetry = 0; symmetry < FF_SYMMETRIES && feature->placements < FF_SYMMETRIES;
         symmetry++) {
        uint32_t values[FF_SQUARES];
        ff_squares_place_values(feature, symmetry, all->base, values);
        int square = 0;
        while (square < FF_SQUARES && values[square] == place_value(all, placement, square))
            square++;
        if (square < FF_SQUARES) continue;
        feature->symmetries[feature->placements++] = (uint8_t)symmetry;
        return true;
    }
    return false;
}

static void add_line(const placements *all, size_t first, const ff_feature *feature,
                     ff_bytes *text) {
    char squares[FF_FEATURE_TEXT] = "";
    ff_squares_describe(feature, squares);
    if (all->base == PATTERN_BASE) {
        ff_bytes_print(text, "pattern %zu:%s\n", first, squares);
        return;
    }
    /* Indices that were not hashed fit the most rows that a feature may ask for. */
    const double bits = ff_array_at(all->hash_bits, first);
    const int row_bits = bits >= 1 && bits < MOST_ROW_BITS ? (int)bits : MOST_ROW_BITS;
    ff_bytes_print(text, "moves %zu: moves rows=%d%s\n", first, 1 << row_bits, squares);
}

/* The placements of one feature have the same offset. */
static ff_error *add_features(const placements *all, ff_bytes *text) {
    if (!all->values) return NULL;
    if (!is_sound(all)) return not_as_exported(all->name);
    const size_t count = all->values->shape[1];
    for (size_t first = 0, next = 0; first < count; first = next) {
        ff_feature feature = {0};
        if (!read_squares(all, first, &feature)) return not_as_exported(all->name);
        do {
            if (!add_placement(all, next++, &feature)) return not_as_exported(all->name);
        } while (next < count &&
                 ff_array_at(all->offsets, next) == ff_array_at(all->offsets, first));
        add_line(all, first, &feature, text);
    }
    return NULL;
}

static void add_counts(const ff_npz *npz, ff_bytes *text) {
    char name[FF_TABLE_NAME_SIZE];
    for (int kind = 0; kind < FF_KIND_COUNT; kind++)
        if (!ff_kind_at(kind)->parse && ff_npz_find(npz, ff_offsets_name(kind, name)))
            ff_bytes_print(text, "%s\n", ff_kind_at(kind)->word);
}

/* Adds a line that gives the length of an array's last axis, if the array is there. */
static bool add_size(const ff_npz *npz, const char *word, const char *name, ff_bytes *text) {
    const ff_named_array *array = ff_npz_find(npz, name);
    if (!array || !array->rank) return false;
    ff_bytes_print(text, "%s %zu\n", word, (size_t)array->shape[array->rank - 1]);
    return true;
}

static ff_error *add_layers(const ff_npz *npz, ff_bytes *text) {
    if (!add_size(npz, "sum", "bias", text)) {
        ff_bytes_add_text(text, "tables\n");
        return NULL;
    }
    if (ff_npz_find(npz, "products")) ff_bytes_add_text(text, "products\n");
    for (int layer = 0; layer < FF_MAX_DENSE; layer++)
        add_size(npz, "dense", ff_dense_bias_name(layer), text);
    int head_plies = USUAL_HEAD_PLIES;
    FF_TRY(ff_npz_number(npz, "head_plies", &head_plies));
    ff_bytes_print(text, "heads %d\n", head_plies);
    return NULL;
}

static ff_error *write_model(const ff_npz *npz, ff_bytes *text) {
    const placements patterns = {.name = "place_values",
                                 .base = PATTERN_BASE,
                                 .values = ff_npz_find(npz, "place_values"),
                                 .offsets = ff_npz_find(npz, "offsets")};
    const placements moves = {.name = "moves_place_values",
                              .base = MOVES_BASE,
                              .values = ff_npz_find(npz, "moves_place_values"),
                              .offsets = ff_npz_find(npz, "moves_offsets"),
                              .hash_bits = ff_npz_find(npz, "moves_hash_bits")};
    if (ff_array_count(patterns.values)) FF_TRY(add_features(&patterns, text));
    FF_TRY(add_features(&moves, text));
    add_counts(npz, text);
    FF_TRY(add_layers(npz, text));
    ff_bytes_add(text, "", 1);
    return text->failed ? FF_NO_MEMORY() : NULL;
}

ff_error *ff_npz_infer_model(const ff_npz *npz, ff_model *model) {
    ff_bytes text = {0};
    ff_error *error = write_model(npz, &text);
    if (!error) {
        error = ff_model_parse((const char *)text.data, model);
        if (error) error = FF_WRAP(error, "it has no 'model_text', and its arrays give no model");
    }
    free(text.data);
    return error ? error : ff_model_take_built_in_names(model);
}
