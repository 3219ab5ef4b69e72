/* Moving pattern weights into an engine's pattern set without a refit. */
#pragma once
#include "exchange/engines/engine.h"

/* Whether `source` is patterns whose every table lies, under some symmetry, within one of `set`,
 * and whose scalar features `set` has too. */
bool ff_weights_nest(const ff_weights *source, const ff_feature_set *set);

/* The engine's tables that equal `source` up to rounding, which must nest in its set. `clamped`
 * counts the weights that were beyond the range of its file. */
FF_CHECKED ff_error *ff_engine_convert(const ff_engine_format *engine, const ff_weights *source,
                                       ff_weights **out, uint64_t *clamped);
