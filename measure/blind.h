/* Weights that are blind to one feature. Whatever it looks up, they get what it gives on average at
 * that ply. Zeros would not do: a feature's rows also carry an offset that the rest of the model
 * has learned to expect, and to lose that costs far more than to lose the feature. */
#pragma once
#include "datasets/position.h"
#include "eval/weights.h"

/* `feature` is one of the weights' own. The averages are over `positions`, of which there is at
 * least one; a ply that has none takes those of the nearest ply. */
FF_CHECKED ff_error *ff_weights_blind(const ff_weights *weights, const ff_feature *feature,
                                      const ff_positions *positions, ff_weights **out);
