/* One entry that every board looks up. Each ply weighs it anew, so it is the parity term too.
 * Every set has it, whether its file says so or not. */
#include "eval/features/kind.h"

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    (void)view;
    *entries = feature->offset;
}

FF_FEATURE_KIND(bias) = {.word = "parity", .size = 1, .look_up = look_up};
