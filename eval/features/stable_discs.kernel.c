/* The number of each side's discs that can never be turned, as far as ff_stable_discs can tell. */
#include "core/regions.h"
#include "eval/features/kind.h"

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    *entries = feature->offset + ff_count_pair(ff_stable_discs(board.mover, board.opponent),
                                               ff_stable_discs(board.opponent, board.mover));
}

FF_FEATURE_KIND(stable_discs) = {
    .word = "stable discs", .size = FF_COUNT_PAIRS, .look_up = look_up};
