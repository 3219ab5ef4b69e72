/* The arrays that exports write beside a model's own tensors. */
#pragma once
#include "base/hdf5/hdf5.h"
#include "eval/weights.h"

ff_tensor ff_array(const char *name, ff_tensor_type type, ff_h5_shape shape, void *data);

/* The placements of all features of one kind that has squares. A placement's index is the least,
 * over its images, of the sum of each square's digit times its place value. */
typedef struct {
    uint64_t count;
    uint64_t images;       /* 1 for patterns, whose mirror images share rows instead */
    int32_t *place_values; /* [64][count][images], for the caller to free */
    int32_t offsets[FF_MAX_LOOKUPS];
    int32_t lookups[FF_MAX_LOOKUPS];   /* its place among all of the set's lookups */
    int32_t hash_bits[FF_MAX_LOOKUPS]; /* of the row that the index is hashed to; 0 if it is not */
} ff_placements;

/* `kind` is FF_KIND_pattern or FF_KIND_moves. */
FF_CHECKED ff_error *ff_placements_of(const ff_feature_set *set, int kind, ff_placements *out);

/* The word of the feature's kind, with _ for each space. Returns `name`. */
char *ff_kind_identifier(const ff_feature *feature, char name[FF_FEATURE_NAME_SIZE]);
/* The refusal of a format that has no way to compute this feature. */
ff_error *ff_kind_not_exported(const ff_feature *feature, const char *format);
