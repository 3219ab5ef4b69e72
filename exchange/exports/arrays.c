#include "exchange/exports/arrays.h"
#include "base/memory.h"
#include "eval/features/squares.h"
#include <stdio.h>
#include <string.h>

enum { PATTERN_BASE = 3, MOVES_BASE = 6 };

ff_tensor ff_array(const char *name, ff_tensor_type type, ff_h5_shape shape, void *data) {
    ff_tensor array = {.name = name, .type = type, .rank = shape.rank, .data = data};
    memcpy(array.shape, shape.size, sizeof array.shape);
    return array;
}

static uint32_t base_of(const ff_feature *feature) {
    return feature->kind == FF_KIND_moves ? MOVES_BASE : PATTERN_BASE;
}

/* The symmetries by which a placement is read. Returns their number. */
static uint64_t list_images(const ff_feature *feature, int placement, int images[FF_SYMMETRIES]) {
    const int first = feature->symmetries[placement];
    uint64_t count = 0;
    images[count++] = first;
    for (int symmetry = 0; symmetry < FF_SYMMETRIES && feature->kind == FF_KIND_moves; symmetry++)
        if (symmetry != first &&
            ff_squares_image(feature, symmetry) == ff_squares_image(feature, first))
            images[count++] = symmetry;
    return count;
}

/* A placement with fewer images than the array has room for repeats them. */
static void fill_placement(ff_placements *all, size_t at, const ff_feature *feature,
                           int placement) {
    int images[FF_SYMMETRIES];
    const uint64_t image_count = list_images(feature, placement, images);
    for (size_t i = 0; i < all->images; i++) {
        uint32_t values[FF_SQUARES];
        ff_squares_place_values(feature, images[i % image_count], base_of(feature), values);
        for (size_t square = 0; square < FF_SQUARES; square++)
            all->place_values[(square * all->count + at) * all->images + i] =
                (int32_t)values[square];
    }
    const bool hashed = feature->size < ff_squares_states(feature, base_of(feature));
    all->offsets[at] = (int32_t)feature->offset;
    all->lookups[at] = feature->first_lookup + placement;
    all->hash_bits[at] = hashed ? __builtin_ctz(feature->size) : 0;
}

ff_error *ff_placements_of(const ff_feature_set *set, int kind, ff_placements *out) {
    const ff_feature *end = set->features.items + set->features.count;
    *out = (ff_placements){.images = 1};
    for (const ff_feature *feature = set->features.items; feature < end; feature++) {
        if (feature->kind != kind) continue;
        const uint64_t images = list_images(feature, 0, (int[FF_SYMMETRIES]){0});
        if (images > out->images) out->images = images;
        out->count += (uint64_t)feature->placements;
    }
    out->place_values = calloc(FF_SQUARES * out->count * out->images + 1, sizeof(int32_t));
    if (!out->place_values) return FF_NO_MEMORY();
    size_t at = 0;
    for (const ff_feature *feature = set->features.items; feature < end; feature++)
        for (int p = 0; feature->kind == kind && p < feature->placements; p++)
            fill_placement(out, at++, feature, p);
    return NULL;
}

char *ff_kind_identifier(const ff_feature *feature, char name[FF_FEATURE_NAME_SIZE]) {
    snprintf(name, FF_FEATURE_NAME_SIZE, "%s", ff_kind_of(feature)->word);
    for (char *space = strchr(name, ' '); space; space = strchr(space, ' ')) *space = '_';
    return name;
}

ff_error *ff_kind_not_exported(const ff_feature *feature, const char *format) {
    return FF_FAIL("--to %s cannot compute the feature '%s'; use --to runtime, which has every "
                   "kind",
                   format, ff_kind_of(feature)->word);
}
