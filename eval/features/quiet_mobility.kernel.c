/* The number of each side's quiet moves. A move is loud if it turns an exposed disc, one that
 * touches two or more empty squares, since that tends to give the other side new moves. It is not
 * quiet either if it lies beside an empty corner. Whoever runs out of quiet moves first has to give
 * ground, and the plain count of moves does not show that. */
#include "core/moves.h"
#include "core/regions.h"
#include "eval/features/terms.h"

/* Only AVX2 shifts each lane by a count of its own, so that a lane can be an axis. AVX-512 has
 * room for both sides' axes, in even and odd lanes. Elsewhere the two sides take a lane each. */
#ifdef __AVX512BW__
typedef uint64_t lanes __attribute__((vector_size(64)));
#elif defined(__AVX2__)
typedef uint64_t lanes __attribute__((vector_size(32)));
#else
typedef uint64_t lanes __attribute__((vector_size(16)));
#endif

typedef struct {
    uint64_t mover, opponent;
} loud_squares;

FF_INLINE uint64_t exposed_squares(uint64_t empty) {
    const uint64_t left = empty << 1 & ~FF_COLUMN_A;
    const uint64_t right = empty >> 1 & ~FF_COLUMN_H;
    const uint64_t beside = left | right;
    /* Of a square and the two beside it, at least one is empty; at least two are. */
    const uint64_t one = beside | empty;
    const uint64_t two = (left & right) | (beside & empty);
    return (left & right) | two << 8 | two >> 8 | (one << 8 & one >> 8) |
           (beside & (one << 8 | one >> 8));
}

/* Extends `up` and `down` along `run`, by up to five squares each. */
FF_INLINE void extend(lanes run, lanes step, lanes *up, lanes *down) {
    const lanes up_pairs = run & run << step;
    const lanes down_pairs = up_pairs >> step;
    *up |= run & *up << step;
    *down |= run & *down >> step;
    for (int twice = 0; twice < 2; twice++) {
        *up |= up_pairs & *up << (step + step);
        *down |= down_pairs & *down >> (step + step);
    }
}

/* Where the runs end that begin at one of `own` and hold an exposed disc. */
FF_INLINE lanes loud_ends(lanes own, lanes run, lanes step, uint64_t exposed) {
    lanes up = run & own << step;
    lanes down = run & own >> step;
    extend(run, step, &up, &down);
    up &= exposed;
    down &= exposed;
    extend(run, step, &up, &down);
    return up << step | down >> step;
}

#ifdef __AVX512BW__
FF_INLINE loud_squares find_loud(ff_board board, uint64_t exposed) {
    const __m512i mover = _mm512_set1_epi64((long long)board.mover);
    const __m512i opponent = _mm512_set1_epi64((long long)board.opponent);
    const uint64_t inner = FF_INNER_COLUMNS;
    const lanes run = (lanes)_mm512_unpacklo_epi64(opponent, mover) &
                      (lanes){inner, inner, ~0ULL, ~0ULL, inner, inner, inner, inner};
    const __m512i ends = (__m512i)loud_ends((lanes)_mm512_unpacklo_epi64(mover, opponent), run,
                                            (lanes){1, 1, 8, 8, 7, 7, 9, 9}, exposed);
    const __m256i half = _mm512_castsi512_si256(ends) | _mm512_extracti64x4_epi64(ends, 1);
    const __m128i sides = _mm256_castsi256_si128(half) | _mm256_extracti128_si256(half, 1);
    return (loud_squares){.mover = (uint64_t)sides[0], .opponent = (uint64_t)sides[1]};
}
#elif defined(__AVX2__)
FF_INLINE uint64_t loud_for(uint64_t own, uint64_t other, uint64_t exposed) {
    const lanes run = other & (lanes){FF_INNER_COLUMNS, ~0ULL, FF_INNER_COLUMNS, FF_INNER_COLUMNS};
    const lanes ends = loud_ends((lanes){0} + own, run, (lanes){1, 8, 7, 9}, exposed);
    return ends[0] | ends[1] | ends[2] | ends[3];
}

FF_INLINE loud_squares find_loud(ff_board board, uint64_t exposed) {
    return (loud_squares){.mover = loud_for(board.mover, board.opponent, exposed),
                          .opponent = loud_for(board.opponent, board.mover, exposed)};
}
#else
FF_INLINE loud_squares find_loud(ff_board board, uint64_t exposed) {
    const lanes own = {board.mover, board.opponent};
    const lanes other = {board.opponent, board.mover};
    const lanes inner = other & FF_INNER_COLUMNS;
    const lanes ends = loud_ends(own, inner, (lanes){1, 1}, exposed) |
                       loud_ends(own, other, (lanes){8, 8}, exposed) |
                       loud_ends(own, inner, (lanes){7, 7}, exposed) |
                       loud_ends(own, inner, (lanes){9, 9}, exposed);
    return (loud_squares){.mover = ends[0], .opponent = ends[1]};
}
#endif

static void look_up_quiet_mobility(const ff_feature *feature, const ff_view *view,
                                   uint32_t *entries) {
    const ff_board board = view->board;
    const uint64_t empty = ~(board.mover | board.opponent);
    const loud_squares loud = find_loud(board, exposed_squares(empty));
    const uint64_t safe = ~ff_neighbours(empty & FF_CORNERS);
    *entries = feature->offset + ff_count_pair(view->moves & ~loud.mover & safe,
                                               view->replies & ~loud.opponent & safe);
}

FF_FEATURE_KIND(quiet_mobility) = {.word = "quiet mobility",
                                   .about = "each side's number of moves that turn no exposed disc",
                                   .sees_moves = true,
                                   .size = FF_COUNT_PAIRS,
                                   .look_up = look_up_quiet_mobility};

static ff_term quiet_moves_term(const ff_view_terms *view, ff_term own, ff_term other,
                                ff_term moves) {
    const ff_term exposed = ff_term_at_least(2, ff_term_forward(view->empty));
    const ff_term turned = ff_term_and(ff_term_runs(own, other), exposed);
    const ff_term loud = ff_term_neighbours(ff_term_or(turned, ff_term_runs(turned, other)));
    const ff_term corners = ff_term_and(view->empty, ff_term_squares(view->formula, FF_CORNERS));
    return ff_term_and(moves, ff_term_not(ff_term_or(loud, ff_term_neighbours(corners))));
}

FF_FEATURE_FORMULA(quiet_mobility) {
    return ff_term_count_pair(quiet_moves_term(view, view->mover, view->opponent, view->moves),
                              quiet_moves_term(view, view->opponent, view->mover, view->replies));
}
