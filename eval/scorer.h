/* Evaluation for other programs, which cannot include eval/indices.h: a state that follows the
 * moves, and whole arrays of boards. */
#pragma once
#include "eval/weights.h"

/* A state is a board's ff_indices, as this many words at any address. */
enum { FF_STATE_WORDS = 2 * FF_MAX_LOOKUPS };

typedef struct {
    void (*set)(const ff_weights *weights, uint16_t *state, ff_board board);
    /* `square` may be FF_PASS, and `next` may be `state`. */
    void (*play)(const ff_weights *weights, uint16_t *next, const uint16_t *state, int square,
                 uint64_t flips);
    /* Equals ff_evaluate(weights, board). */
    int (*score)(const ff_weights *weights, const uint16_t *state, ff_board board);
    /* In discs: after the pass where one is forced, the result where the game is over, and NaN
     * where the discs overlap. */
    double (*discs)(const ff_weights *weights, const uint16_t *state, ff_board board);
    /* The same for each of many boards, from scratch. */
    void (*batch)(const ff_weights *weights, const uint64_t *movers, const uint64_t *opponents,
                  size_t count, double *discs);
} ff_scorer_kernel;

FF_KERNEL_DECLARE(const ff_scorer_kernel, ff_scorer_kernel);

static inline const ff_scorer_kernel *ff_scorer(void) {
    return FF_KERNEL_PICK(ff_scorer_kernel);
}
