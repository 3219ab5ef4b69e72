/* The layer `groups`. Each placement belongs to the corner or the side towards which its squares
 * lie. In the odd channels, the rows of each such group are summed first, and that sum counts only
 * if it is positive. So the patterns at one corner can act together before they mix with the rest
 * of the board, at no further lookup. A symmetry only makes the groups change places. */
#pragma once
#include "eval/model.h"

/* Groups 0 to 3 are the corners a1, h1, a8 and h8; 4 to 7 are the sides a, h, 1 and 8. */
enum { FF_GROUP_KINDS = 2, FF_GROUPS_OF_A_KIND = 4, FF_GROUPS = 8, FF_NO_GROUP = FF_GROUPS };

typedef struct {
    uint8_t of_lookup[FF_MAX_LOOKUPS];
    int members[FF_GROUP_KINDS]; /* lookups in each corner's group, and in each side's */
    /* All lookups: the first member of each corner, the second of each, and so on; then the sides'
     * likewise; then those of no group. */
    uint8_t order[FF_MAX_LOOKUPS];
} ff_groups;

void ff_groups_find(const ff_feature_list *features, ff_groups *out);
