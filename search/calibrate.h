/* ProbCut's error model. */
#pragma once
#include "eval/weights.h"

/* Fits the model to these weights from their own seeded games, and stores it in them. `effort`
 * scales the work: 1 takes about a quarter of a processor second. The result does not depend on
 * `threads`. */
FF_CHECKED ff_error *ff_search_calibrate(ff_weights *weights, int effort, int threads);
