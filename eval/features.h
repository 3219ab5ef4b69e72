/* Evaluation for hot loops, in the instruction set of the file that includes it. The pattern
 * indices follow the moves, from both sides' view, so that a pass is an exchange. */
#pragma once
#include "core/moves.h"
#include "eval/weights.h"

typedef struct {
    _Alignas(64) uint16_t mover[FF_MAX_PLACEMENTS];
    uint16_t opponent[FF_MAX_PLACEMENTS];
} ff_features;

FF_INLINE void ff_features_init(ff_features *out, const ff_pattern_set *set, ff_board board);
/* The features after a move that turns `flips`. `out` may be `in`. */
FF_INLINE void ff_features_play(ff_features *out, const ff_features *in, const ff_pattern_set *set,
                                int square, uint64_t flips);
FF_INLINE void ff_features_pass(ff_features *out, const ff_features *in);
/* Equals ff_evaluate(weights, board), where `features` are those of `board`. */
static inline int ff_features_score(const ff_features *features, const ff_weights *weights,
                                    ff_board board);
