/* Models that fit a size. The size is always that of the flat weights file, in bytes. */
#pragma once
#include "eval/model.h"

/* The strongest built-in model that fits, or a usage error that gives the least size. */
FF_CHECKED ff_error *ff_model_for_size(uint64_t bytes, ff_model *model);
/* A usage error, with both sizes, unless the model fits. */
FF_CHECKED ff_error *ff_model_check_size(const ff_model *model, uint64_t bytes);
