/* The number of each side's discs that touch an empty square. */
#include "core/regions.h"
#include "eval/features/terms.h"

static void look_up_frontier(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    const uint64_t exposed = ff_neighbours(~(board.mover | board.opponent));
    *entries = feature->offset + ff_count_pair(board.mover & exposed, board.opponent & exposed);
}

FF_FEATURE_KIND(frontier) = {.word = "frontier",
                             .about = "each side's number of discs that touch an empty square",
                             .size = FF_COUNT_PAIRS,
                             .look_up = look_up_frontier};

FF_FEATURE_FORMULA(frontier) {
    const ff_term exposed = ff_term_neighbours(view->empty);
    return ff_term_count_pair(ff_term_and(view->mover, exposed),
                              ff_term_and(view->opponent, exposed));
}
