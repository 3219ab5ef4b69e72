/* The number of each side's discs that can never be turned, as far as ff_stable_discs can tell. */
#include "core/regions.h"
#include "eval/features/terms.h"

static void look_up_stable_discs(const ff_feature *feature, const ff_view *view,
                                 uint32_t *entries) {
    const ff_board board = view->board;
    *entries = feature->offset + ff_count_pair(ff_stable_discs(board.mover, board.opponent),
                                               ff_stable_discs(board.opponent, board.mover));
}

FF_FEATURE_KIND(stable_discs) = {.word = "stable discs",
                                 .about = "each side's number of discs that can never be turned",
                                 .size = FF_COUNT_PAIRS,
                                 .look_up = look_up_stable_discs};

static ff_term on_either_side(ff_term sets) {
    return ff_term_or(ff_term_forward(sets), ff_term_back(sets));
}

/* For each direction, the squares that lie on the rim or on a full line. */
static ff_term safe_term(const ff_view_terms *view) {
    enum { FARTHEST = 7 };
    ff_term open = view->empty;
    for (int distance = 0; distance < FARTHEST; distance++)
        open = ff_term_or(open, on_either_side(open));
    const ff_term all = ff_term_squares(view->formula, UINT64_MAX);
    const ff_term inner = ff_term_and(ff_term_forward(all), ff_term_back(all));
    return ff_term_not(ff_term_and(open, inner));
}

/* Each round finds another disc until all are found, so a round for each square is enough. */
static ff_term stable_term(ff_term own, ff_term safe) {
    ff_term stable = ff_term_and(own, ff_term_at_least(FF_DIRECTIONS, safe));
    for (int round = 1; round < FF_SQUARES; round++) {
        const ff_term held = ff_term_or(safe, on_either_side(stable));
        stable = ff_term_and(own, ff_term_at_least(FF_DIRECTIONS, held));
    }
    return stable;
}

FF_FEATURE_FORMULA(stable_discs) {
    const ff_term safe = safe_term(view);
    return ff_term_count_pair(stable_term(view->mover, safe), stable_term(view->opponent, safe));
}
