/* A model's features, with the tables that look them up. An "entry" is a feature's offset plus an
 * index into its table. Entries that mirror each other share one "row" of parameters. */
#pragma once
#include "eval/groups.h"

enum {
    FF_BANK_LANES = 64,
    FF_MAX_BANKS = FF_MAX_LOOKUPS / FF_BANK_LANES,
    FF_ENTRIES_ROOM = FF_MAX_LOOKUPS + FF_SYMMETRIES /* for a board's entries, and an overrun */
};

/* The placements of the incremental patterns are lanes of vectors, in banks. */
typedef struct {
    /* What one disc on a square is worth in each placement's index: a power of 3, or 0. */
    _Alignas(64) uint16_t place_value[64][FF_BANK_LANES];
    uint16_t four_values[16][16][FF_BANK_LANES]; /* their sums over each half row's subsets */
    uint16_t empty_index[FF_BANK_LANES];
    uint32_t offset[FF_BANK_LANES]; /* of each placement's table */
} ff_lane_bank;

typedef struct {
    ff_lane_bank banks[FF_MAX_BANKS];
    int bank_count;                     /* at least 1 */
    int pattern_count, placement_count; /* of incremental patterns, which come first */
    uint32_t bias_offset;               /* the bias follows them */
    bool sees_moves;
    int lookups;
    uint32_t entries, rows;
    uint32_t *row_of; /* [entries]; rows are numbered in order of their first entry */
    ff_feature_list features;
    ff_groups groups;
} ff_feature_set;

FF_CHECKED ff_error *ff_feature_set_new(const ff_model *model, ff_feature_set **out);
void ff_feature_set_free(ff_feature_set *set);

/* The first feature of a kind, such as FF_KIND_discs; NULL if the set has none. */
const ff_feature *ff_feature_set_find(const ff_feature_set *set, int kind);
/* The `set->lookups` entries of a board, in the order of the features. */
void ff_feature_set_look_up(const ff_feature_set *set, ff_board board,
                            uint32_t entries[FF_ENTRIES_ROOM]);

static inline uint16_t ff_place_value(const ff_feature_set *set, int placement, int square) {
    return set->banks[placement / FF_BANK_LANES].place_value[square][placement % FF_BANK_LANES];
}
