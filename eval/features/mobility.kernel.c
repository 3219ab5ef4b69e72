/* The number of each side's legal moves. */
#include "eval/features/terms.h"

static void look_up_mobility(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    *entries = feature->offset + ff_count_pair(view->moves, view->replies);
}

FF_FEATURE_KIND(mobility) = {.word = "mobility",
                             .about = "each side's number of legal moves",
                             .sees_moves = true,
                             .size = FF_COUNT_PAIRS,
                             .look_up = look_up_mobility};

FF_FEATURE_FORMULA(mobility) {
    return ff_term_count_pair(view->moves, view->replies);
}
