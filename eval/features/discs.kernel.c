/* The number of the mover's discs. */
#include "eval/features/kind.h"

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    *entries = feature->offset + (uint32_t)__builtin_popcountll(view->board.mover);
}

FF_FEATURE_KIND(discs) = {.word = "discs", .size = 64 + 1, .look_up = look_up};
