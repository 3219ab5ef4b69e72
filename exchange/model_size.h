/* Models that fit a size. Unless said otherwise, that is the flat weights file's, in bytes. */
#pragma once
#include "eval/model.h"

/* The strongest built-in model that fits. If none is `found`, the smallest. */
FF_CHECKED ff_error *ff_model_below(uint64_t flat_bytes, ff_model *model, bool *found);
/* The same, but if none fits, a usage error that gives the least size. */
FF_CHECKED ff_error *ff_model_for_size(uint64_t bytes, ff_model *model);
/* A usage error, with both sizes, unless the model fits. */
FF_CHECKED ff_error *ff_model_check_size(const ff_model *model, uint64_t bytes);
/* The usage error for a file of any format: `what` takes `needed` bytes, and --max-size is only
 * `given`. It names a size that is enough, and the likely remedy. */
ff_error *ff_size_refusal(const char *what, uint64_t needed, uint64_t given);
