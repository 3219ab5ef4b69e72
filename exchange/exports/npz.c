/* NumPy's .npz: a zip file with one .npy member for each array. */
#include "base/memory.h"
#include "exchange/exports/arrays.h"
#include "exchange/exports/portable.h"
#include "exchange/pack.h"
#include "exchange/weights_file.h"
#include <inttypes.h>
#include <string.h>

#define NPY_MAGIC "\x93NUMPY\1\0"
enum {
    MAGIC_BYTES = sizeof NPY_MAGIC - 1,
    LENGTH_BYTES = 2,
    HEADER_BYTES = 128, /* with those two; a multiple of 64 */
    CHARACTER_BYTES = 4,
    NAME_SIZE = 2 * FF_FEATURE_NAME_SIZE,
    VERSION = 2 /* a model that version 1 can hold is written as that */
};

/* `kind` and `size` name NumPy's type: i2 is a 16-bit integer, U5 a text of five characters. */
static ff_bytes npy_header(char kind, size_t size, int rank, const uint64_t *shape) {
    ff_bytes npy = {0};
    ff_bytes_add(&npy, NPY_MAGIC, MAGIC_BYTES);
    ff_bytes_add_little(&npy, HEADER_BYTES - MAGIC_BYTES - LENGTH_BYTES, LENGTH_BYTES);
    ff_bytes_print(&npy, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (", kind, size);
    for (int i = 0; i < rank; i++) ff_bytes_print(&npy, "%" PRIu64 ", ", shape[i]);
    ff_bytes_add_text(&npy, ")}");
    ff_bytes_print(&npy, "%*s\n", (int)(HEADER_BYTES - 1 - npy.size), "");
    return npy;
}

/* Releases `npy`. */
static void add_member(ff_zip zip, const char *name, ff_bytes *npy) {
    char file[NAME_SIZE];
    snprintf(file, sizeof file, "%s.npy", name);
    zip.out->failed |= npy->failed;
    ff_zip_add(zip, file, npy->data, npy->size);
    free(npy->data);
}

static void add_array(ff_zip zip, ff_tensor array) {
    ff_bytes npy = npy_header('i', (size_t)array.type, array.rank, array.shape);
    ff_bytes_add(&npy, array.data, ff_tensor_bytes(&array));
    add_member(zip, array.name, &npy);
}

static void add_integers(ff_zip zip, const char *name, ff_h5_shape shape, void *values) {
    add_array(zip, ff_array(name, FF_INT32, shape, values));
}

static void add_number(ff_zip zip, const char *name, uint32_t value) {
    add_integers(zip, name, (ff_h5_shape){0}, &value);
}

/* `text` is ASCII. */
static void add_text(ff_zip zip, const char *name, const char *text) {
    ff_bytes npy = npy_header('U', strlen(text), 0, NULL);
    for (; *text; text++) ff_bytes_add_little(&npy, (uint8_t)*text, CHARACTER_BYTES);
    add_member(zip, name, &npy);
}

static ff_error *add_patterns(ff_zip zip, const ff_feature_set *set) {
    ff_placements all;
    FF_TRY(ff_placements_of(set, FF_KIND_pattern, &all));
    add_integers(zip, "place_values", FF_H5_SHAPE(FF_SQUARES, all.count), all.place_values);
    add_integers(zip, "offsets", FF_H5_SHAPE(all.count), all.offsets);
    free(all.place_values);
    return NULL;
}

static ff_error *add_moves(ff_zip zip, const ff_feature_set *set) {
    ff_placements all;
    FF_TRY(ff_placements_of(set, FF_KIND_moves, &all));
    add_integers(zip, "moves_place_values", FF_H5_SHAPE(FF_SQUARES, all.count, all.images),
                 all.place_values);
    add_integers(zip, "moves_offsets", FF_H5_SHAPE(all.count), all.offsets);
    add_integers(zip, "moves_hash_bits", FF_H5_SHAPE(all.count), all.hash_bits);
    free(all.place_values);
    return NULL;
}

/* A kind without squares has one lookup, and its reader needs only where its entries begin. */
static ff_error *add_lookups(ff_zip zip, const ff_feature_set *set) {
    FF_TRY(add_patterns(zip, set));
    if (ff_feature_set_find(set, FF_KIND_moves)) FF_TRY(add_moves(zip, set));
    for (int i = 0; i < set->features.count; i++) {
        const ff_feature *feature = &set->features.items[i];
        if (feature->kind == FF_KIND_pattern || feature->kind == FF_KIND_moves) continue;
        if (ff_kind_of(feature)->parse) return ff_kind_not_exported(feature, "npz");
        char kind[FF_FEATURE_NAME_SIZE];
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s_offset",
                 feature->kind == FF_KIND_bias ? "bias" : ff_kind_identifier(feature, kind));
        add_number(zip, name, feature->offset);
    }
    return NULL;
}

static void add_parameters(ff_zip zip, const ff_weights *weights) {
    const ff_feature_set *set = weights->set;
    if (!weights->network) {
        add_array(zip, ff_array("tables", FF_INT16, FF_H5_SHAPE(FF_PLIES, set->entries),
                                weights->tables));
        return;
    }
    add_integers(zip, "rows", FF_H5_SHAPE(set->entries), set->row_of);
    for (int t = 0; t < weights->tensors.count; t++) add_array(zip, weights->tensors.items[t]);
}

ff_error *ff_export_npz(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    (void)settings;
    const ff_layers *layers = &weights->model.layers;
    const int version = ff_model_is_version_1(&weights->model) ? 1 : VERSION;
    const ff_zip zip = ff_zip_begin(out);
    add_text(zip, "format", "flipforge-npz");
    add_number(zip, "version", (uint32_t)version);
    add_text(zip, "model", ff_layers_family(layers));
    add_text(zip, "scoring", ff_scoring_name(weights->scoring));
    if (version > 1 && weights->network)
        add_number(zip, "head_plies", (uint32_t)layers->head_plies);
    ff_error *error = add_lookups(zip, weights->set);
    if (!error) add_parameters(zip, weights);
    ff_zip_finish(zip);
    return error;
}
