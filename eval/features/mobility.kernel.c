/* The number of each side's legal moves. */
#include "eval/features/kind.h"

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    *entries = feature->offset + ff_count_pair(view->moves, view->replies);
}

FF_FEATURE_KIND(mobility) = {
    .word = "mobility", .sees_moves = true, .size = FF_COUNT_PAIRS, .look_up = look_up};
