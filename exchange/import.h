/* Making our own weights file of any that can be read. */
#pragma once
#include "eval/weights.h"

/* Another engine's weights gain a lineage and a calibration on the way. `weights` are the caller's
 * to free, even after an error. */
FF_CHECKED ff_error *ff_import(const char *name, const char *out, int threads,
                               ff_weights **weights);
