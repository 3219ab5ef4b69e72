#include "eval/groups.h"

/* FF_NO_GROUP for a feature without squares, and for squares that are centred on the board. */
static int group_of(const ff_feature *feature, int placement) {
    enum { LAST = 7, FIRST_COLUMN_SIDE = 4, FIRST_ROW_SIDE = 6 };
    /* The squares' distances from the board's centre, in half squares, added up. */
    int right = 0;
    int down = 0;
    for (int i = 0; i < feature->length; i++) {
        const int square = ff_transform_square(feature->squares[i], feature->symmetries[placement]);
        right += 2 * (square % 8) - LAST;
        down += 2 * (square / 8) - LAST;
    }
    if (right && down) return (right > 0) + 2 * (down > 0);
    if (right) return FIRST_COLUMN_SIDE + (right > 0);
    return down ? FIRST_ROW_SIDE + (down > 0) : FF_NO_GROUP;
}

void ff_groups_find(const ff_feature_list *features, ff_groups *out) {
    int sizes[FF_GROUPS + 1] = {0};
    int lookups = 0;
    for (int f = 0; f < features->count; f++)
        for (int p = 0; p < features->items[f].placements; p++) {
            const int group = group_of(&features->items[f], p);
            out->of_lookup[lookups++] = (uint8_t)group;
            sizes[group]++;
        }
    /* By symmetry, all the groups of a kind are of one size. */
    out->members[0] = sizes[0];
    out->members[1] = sizes[FF_GROUPS_OF_A_KIND];

    int next[FF_GROUPS + 1]; /* each group's next place in the order */
    for (int group = 0; group < FF_GROUPS_OF_A_KIND; group++) {
        next[group] = group;
        next[FF_GROUPS_OF_A_KIND + group] = FF_GROUPS_OF_A_KIND * out->members[0] + group;
    }
    next[FF_NO_GROUP] = lookups - sizes[FF_NO_GROUP];
    for (int lookup = 0; lookup < lookups; lookup++) {
        const int group = out->of_lookup[lookup];
        out->order[next[group]] = (uint8_t)lookup;
        next[group] += group == FF_NO_GROUP ? 1 : FF_GROUPS_OF_A_KIND;
    }
}
