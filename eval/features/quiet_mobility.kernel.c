/* The number of each side's quiet moves. A move is loud if it turns an exposed disc, one that
 * touches two or more empty squares, since that tends to give the other side new moves. It is not
 * quiet either if it lies beside an empty corner. Whoever runs out of quiet moves first has to give
 * ground, and the plain count of moves does not show that. */
#include "core/moves.h"
#include "core/regions.h"
#include "eval/features/kind.h"

/* One lane for each axis: steps of 1, 8, 7 and 9 squares. */
typedef uint64_t axes __attribute__((vector_size(32)));
#define STEPS ((axes){1, 8, 7, 9})

FF_INLINE uint64_t exposed_squares(uint64_t empty) {
    const axes all = (axes){0} + empty;
    const axes above = all << STEPS & ~(axes){FF_COLUMN_A, 0, FF_COLUMN_H, FF_COLUMN_A};
    const axes below = all >> STEPS & ~(axes){FF_COLUMN_H, 0, FF_COLUMN_A, FF_COLUMN_H};
    const axes one = above | below;
    const axes two = above & below;
    return two[0] | two[1] | two[2] | two[3] | (one[0] & one[1]) | (one[2] & one[3]) |
           ((one[0] | one[1]) & (one[2] | one[3]));
}

/* Extends `up` and `down` along `run`, by up to five squares each. */
FF_INLINE void extend(const axes *run, axes *up, axes *down) {
    const axes up_pairs = *run & *run << STEPS;
    const axes down_pairs = up_pairs >> STEPS;
    *up |= *run & *up << STEPS;
    *down |= *run & *down >> STEPS;
    for (int twice = 0; twice < 2; twice++) {
        *up |= up_pairs & *up << (STEPS + STEPS);
        *down |= down_pairs & *down >> (STEPS + STEPS);
    }
}

/* Where the runs end that begin at one of `own` and hold an exposed disc. */
FF_INLINE uint64_t loud_squares(uint64_t own, uint64_t other, uint64_t exposed) {
    const axes run = other & (axes){FF_INNER_COLUMNS, ~0ULL, FF_INNER_COLUMNS, FF_INNER_COLUMNS};
    axes up = run & ((axes){0} + own) << STEPS;
    axes down = run & ((axes){0} + own) >> STEPS;
    extend(&run, &up, &down);
    up &= exposed;
    down &= exposed;
    extend(&run, &up, &down);
    const axes ends = up << STEPS | down >> STEPS;
    return ends[0] | ends[1] | ends[2] | ends[3];
}

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    const uint64_t empty = ~(board.mover | board.opponent);
    const uint64_t exposed = exposed_squares(empty);
    const uint64_t safe = ~ff_neighbours(empty & FF_CORNERS);
    const uint64_t mine = view->moves & ~loud_squares(board.mover, board.opponent, exposed);
    const uint64_t theirs = view->replies & ~loud_squares(board.opponent, board.mover, exposed);
    *entries = feature->offset + ff_count_pair(mine & safe, theirs & safe);
}

FF_FEATURE_KIND(quiet_mobility) = {
    .word = "quiet mobility", .sees_moves = true, .size = FF_COUNT_PAIRS, .look_up = look_up};
