/* ProbCut's error model. */
#pragma once
#include "eval/weights.h"
#include <stdatomic.h>

/* Fits the model to these weights from their own seeded games, and stores it in them. `effort`
 * scales the work: 1 takes about half a processor second. The result does not depend on
 * `threads`. */
FF_CHECKED ff_error *ff_search_calibrate(ff_weights *weights, int effort, int threads);
/* The same, but once `stop` is set it fails with FF_INTERRUPTED and leaves the weights as they
 * were. */
FF_CHECKED ff_error *ff_search_calibrate_until(ff_weights *weights, int effort, int threads,
                                               const atomic_bool *stop);
