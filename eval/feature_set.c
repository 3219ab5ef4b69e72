#include "eval/feature_set.h"
#include "base/memory.h"
#include "eval/features/squares.h"
#include "eval/weights_kernel.h"

static void add_placement(ff_feature_set *set, const ff_feature *pattern, int symmetry) {
    ff_lane_bank *bank = &set->banks[set->placement_count / FF_BANK_LANES];
    const int lane = set->placement_count % FF_BANK_LANES;
    set->bank_count = set->placement_count / FF_BANK_LANES + 1;
    set->placement_count++;
    bank->offset[lane] = pattern->offset;
    bank->empty_index[lane] = (uint16_t)(pattern->size - 1);
    uint32_t values[64];
    ff_squares_place_values(pattern, symmetry, 3, values);
    for (int square = 0; square < 64; square++) {
        bank->place_value[square][lane] = (uint16_t)values[square];
        for (int subset = 0; subset < 16; subset++)
            if (subset >> square % 4 & 1)
                bank->four_values[square / 4][subset][lane] += (uint16_t)values[square];
    }
}

static ff_error *prepare_feature(ff_feature_set *set, ff_feature *feature) {
    const ff_feature_kind *kind = ff_kind_of(feature);
    uint32_t *row_of = set->row_of + feature->offset;
    for (uint32_t index = 0; index < feature->size; index++) row_of[index] = index;
    if (kind->prepare && !kind->prepare(feature, row_of)) return FF_NO_MEMORY();
    for (uint32_t index = 0; index < feature->size; index++) row_of[index] += feature->first_row;
    set->sees_moves |= kind->sees_moves;
    if (!feature->incremental) return NULL;
    for (int p = 0; p < feature->placements; p++)
        add_placement(set, feature, feature->symmetries[p]);
    set->pattern_count++;
    set->bias_offset += feature->size;
    return NULL;
}

static ff_error *prepare(ff_feature_set *set, const ff_model *model) {
    set->bank_count = 1;
    set->lookups = model->lookups;
    set->entries = model->entries;
    set->rows = model->rows;
    FF_TRY(ff_model_features(model, &set->features));
    ff_groups_find(&set->features, &set->groups);
    set->row_of = ff_table_alloc(set->entries * sizeof *set->row_of);
    if (!set->row_of) return FF_NO_MEMORY();
    for (int i = 0; i < set->features.count; i++)
        FF_TRY(prepare_feature(set, &set->features.items[i]));
    return NULL;
}

ff_error *ff_feature_set_new(const ff_model *model, ff_feature_set **out) {
    ff_feature_set *set = ff_table_alloc(sizeof *set);
    ff_error *error = set ? prepare(set, model) : FF_NO_MEMORY();
    if (error) ff_feature_set_free(set);
    *out = error ? NULL : set;
    return error;
}

void ff_feature_set_free(ff_feature_set *set) {
    if (!set) return;
    for (int i = 0; i < set->features.count; i++)
        ff_table_free(set->features.items[i].digit_reader);
    ff_table_free(set->row_of);
    ff_table_free(set);
}

const ff_feature *ff_feature_set_find(const ff_feature_set *set, int kind) {
    for (int i = 0; i < set->features.count; i++)
        if (set->features.items[i].kind == kind) return &set->features.items[i];
    return NULL;
}

void ff_feature_set_look_up(const ff_feature_set *set, ff_board board,
                            uint32_t entries[FF_ENTRIES_ROOM]) {
    FF_KERNEL_PICK(ff_weights_kernel)->look_up(set, board, entries);
}
