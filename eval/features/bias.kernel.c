/* One entry that every board looks up. Each ply weighs it anew, so it is the parity term too.
 * Every set has it, whether its file says so or not. */
#include "eval/features/terms.h"

static void look_up_bias(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    (void)view;
    *entries = feature->offset;
}

FF_FEATURE_KIND(bias) = {
    .word = "parity", .about = "the ply; every model has it", .size = 1, .look_up = look_up_bias};

FF_FEATURE_FORMULA(bias) {
    return ff_term_number(view->formula, 0);
}
