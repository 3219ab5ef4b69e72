/* NumPy's .npz: a zip file with one .npy member for each array. */
#include "base/memory.h"
#include "exchange/exports/arrays.h"
#include "exchange/exports/portable.h"
#include <string.h>
#include <zlib.h>

enum { ZIP_VERSION = 20, DEFLATED = 8, FIRST_OF_1980 = 0x21, NPY_ALIGNMENT = 64 };

typedef struct {
    ff_bytes *out, directory;
    int members;
} archive;

/* The fields that a member's header and its entry in the directory have in common. */
static void describe(ff_bytes *out, const char *name, const ff_bytes *plain, size_t packed) {
    ff_bytes_add_little(out, ZIP_VERSION, 2);
    ff_bytes_add_little(out, 0, 2); /* flags */
    ff_bytes_add_little(out, DEFLATED, 2);
    ff_bytes_add_little(out, 0, 2); /* time of day */
    ff_bytes_add_little(out, FIRST_OF_1980, 2);
    ff_bytes_add_little(out, crc32_z(0, plain->data, plain->size), 4);
    ff_bytes_add_little(out, packed, 4);
    ff_bytes_add_little(out, plain->size, 4);
    ff_bytes_add_little(out, strlen(name) + strlen(".npy"), 2);
    ff_bytes_add_little(out, 0, 2); /* no extra field */
}

/* Takes over `plain`. */
static void add_member(archive *zip, const char *name, ff_bytes *plain) {
    ff_bytes packed = {0}, common = {0};
    ff_bytes_add_deflated(&packed, plain->data, plain->size, FF_RAW_DEFLATE);
    describe(&common, name, plain, packed.size);

    ff_bytes_add(&zip->directory, "PK\1\2", 4);
    ff_bytes_add_little(&zip->directory, ZIP_VERSION, 2);
    ff_bytes_add(&zip->directory, common.data, common.size);
    ff_bytes_add(&zip->directory, (const uint8_t[10]){0}, 10); /* comment, disk and attributes */
    ff_bytes_add_little(&zip->directory, zip->out->size, 4);
    ff_bytes_print(&zip->directory, "%s.npy", name);
    zip->members++;

    ff_bytes_add(zip->out, "PK\3\4", 4);
    ff_bytes_add(zip->out, common.data, common.size);
    ff_bytes_print(zip->out, "%s.npy", name);
    ff_bytes_add(zip->out, packed.data, packed.size);
    zip->out->failed |= plain->failed || packed.failed || common.failed || zip->directory.failed;
    free(plain->data);
    free(packed.data);
    free(common.data);
}

static void finish(archive *zip) {
    const size_t start = zip->out->size;
    ff_bytes_add(zip->out, zip->directory.data, zip->directory.size);
    ff_bytes_add(zip->out, "PK\5\6\0\0\0\0", 8);
    ff_bytes_add_little(zip->out, (uint64_t)zip->members, 2); /* on this disk, and in all */
    ff_bytes_add_little(zip->out, (uint64_t)zip->members, 2);
    ff_bytes_add_little(zip->out, zip->directory.size, 4);
    ff_bytes_add_little(zip->out, start, 4);
    ff_bytes_add_little(zip->out, 0, 2); /* no comment */
    free(zip->directory.data);
}

/* `kind` and `size` name NumPy's type: i2 is a 16-bit integer, U5 a text of five characters. */
static ff_bytes npy_header(char kind, size_t size, ff_h5_shape shape) {
    enum { LENGTH = 2 * NPY_ALIGNMENT };
    ff_bytes npy = {0};
    ff_bytes_add(&npy, "\x93NUMPY\1\0", 8);
    ff_bytes_add_little(&npy, LENGTH - 10, 2);
    ff_bytes_print(&npy, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (", kind, size);
    for (int i = 0; i < shape.rank; i++)
        ff_bytes_print(&npy, "%llu, ", (unsigned long long)shape.size[i]);
    ff_bytes_print(&npy, ")}");
    ff_bytes_print(&npy, "%*s\n", (int)(LENGTH - 1 - npy.size), "");
    return npy;
}

static void add_array(archive *zip, ff_tensor array) {
    const size_t size = (size_t)array.type, count = ff_tensor_count(&array);
    ff_bytes npy = npy_header('i', size, ff_shape_of(&array));
    for (size_t i = 0; i < count; i++)
        ff_bytes_add_little(&npy, (uint64_t)ff_tensor_at(&array, i), (int)size);
    add_member(zip, array.name, &npy);
}

static void add_integers(archive *zip, const char *name, ff_h5_shape shape, uint32_t *values) {
    add_array(zip, ff_array(name, FF_INT32, shape, values));
}

static void add_number(archive *zip, const char *name, uint32_t value) {
    add_integers(zip, name, (ff_h5_shape){0}, &value);
}

/* `text` is ASCII. */
static void add_text(archive *zip, const char *name, const char *text) {
    ff_bytes npy = npy_header('U', strlen(text), (ff_h5_shape){0});
    for (; *text; text++) ff_bytes_add_little(&npy, (uint8_t)*text, 4);
    add_member(zip, name, &npy);
}

static void add_lookups(archive *zip, ff_feature_set *set) {
    const uint64_t placements = (uint64_t)set->placement_count;
    uint32_t place_values[64 * FF_MAX_LOOKUPS];
    for (uint64_t i = 0; i < 64 * placements; i++)
        place_values[i] = set->groups[0].place_value[i / placements][i % placements];
    add_integers(zip, "place_values", FF_H5_SHAPE(64, placements), place_values);
    add_integers(zip, "offsets", FF_H5_SHAPE(placements), set->groups[0].offset);
    add_number(zip, "bias_offset", set->bias_offset);
    if (ff_offset_of(set, FF_KIND_discs))
        add_number(zip, "discs_offset", ff_offset_of(set, FF_KIND_discs));
    if (ff_offset_of(set, FF_KIND_mobility))
        add_number(zip, "mobility_offset", ff_offset_of(set, FF_KIND_mobility));
}

ff_error *ff_export_npz(const ff_weights *weights, ff_bytes *out) {
    if (!ff_model_is_version_1(&weights->model))
        return FF_FAIL("this format cannot hold this model");
    archive zip = {.out = out};
    ff_feature_set *set = weights->set;
    add_text(&zip, "format", "flipforge-npz");
    add_number(&zip, "version", 1);
    add_text(&zip, "model", ff_layers_family(&weights->model.layers));
    add_text(&zip, "scoring", ff_scoring_name(weights->scoring));
    add_lookups(&zip, set);
    if (weights->network) {
        add_integers(&zip, "rows", FF_H5_SHAPE(set->entries), set->row_of);
        const ff_tensor *parameters = weights->tensors.items;
        const int count = weights->tensors.count;
        for (int i = 0; i < count; i++) add_array(&zip, parameters[i]);
    } else {
        add_array(&zip, ff_array("tables", FF_INT16, FF_H5_SHAPE(FF_PLIES, set->entries),
                                 weights->tables));
    }
    finish(&zip);
    return NULL;
}
