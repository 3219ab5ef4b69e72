/* For each side, the number of empty squares that touch a disc of the other: its future moves. */
#include "core/regions.h"
#include "eval/features/terms.h"

static void look_up_potential_mobility(const ff_feature *feature, const ff_view *view,
                                       uint32_t *entries) {
    const ff_board board = view->board;
    const uint64_t empty = ~(board.mover | board.opponent);
    *entries = feature->offset + ff_count_pair(ff_neighbours(board.opponent) & empty,
                                               ff_neighbours(board.mover) & empty);
}

FF_FEATURE_KIND(potential_mobility) = {
    .word = "potential mobility",
    .about = "each side's number of empty squares beside the other's discs",
    .size = FF_COUNT_PAIRS,
    .look_up = look_up_potential_mobility};

FF_FEATURE_FORMULA(potential_mobility) {
    return ff_term_count_pair(ff_term_and(ff_term_neighbours(view->opponent), view->empty),
                              ff_term_and(ff_term_neighbours(view->mover), view->empty));
}
