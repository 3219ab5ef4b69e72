/* How far a pattern sum can stray in legal games. */
#pragma once
#include "eval/weights.h"

/* The largest magnitude of the sum, before any clamp or wrap, that 400 games steered towards
 * extreme sums meet. A bound from each table's largest weight would be far too strict: it adds
 * configurations that no position has together. `weights` must be patterns. */
int ff_largest_sum(const ff_weights *weights);
