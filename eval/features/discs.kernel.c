/* The number of the mover's discs. */
#include "eval/features/terms.h"

static void look_up_discs(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    *entries = feature->offset + (uint32_t)__builtin_popcountll(view->board.mover);
}

FF_FEATURE_KIND(discs) = {.word = "discs",
                          .about = "the number of the mover's discs",
                          .size = 64 + 1,
                          .look_up = look_up_discs};

FF_FEATURE_FORMULA(discs) {
    return ff_term_count(view->mover);
}
