/* The part of ProbCut's error model that reads a network's channels. Private to search/. */
#pragma once
#include "search/error_model.h"
#include <stdatomic.h>

/* Fits it from the network's own seeded games, with arguments as for ff_search_calibrate_until. */
FF_CHECKED ff_error *ff_volatility_fit(const ff_weights *weights, int effort, int threads,
                                       const atomic_bool *stop, ff_volatility *out);
