/* The number of each side's discs that touch an empty square. */
#include "core/regions.h"
#include "eval/features/kind.h"

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    const uint64_t exposed = ff_neighbours(~(board.mover | board.opponent));
    *entries = feature->offset + ff_count_pair(board.mover & exposed, board.opponent & exposed);
}

FF_FEATURE_KIND(frontier) = {.word = "frontier", .size = FF_COUNT_PAIRS, .look_up = look_up};
