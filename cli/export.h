/* What the export and import commands share. */
#pragma once
#include "eval/weights.h"

/* Opens the weights that `name` stands for, unless writing `out` would replace them. */
FF_CHECKED ff_error *ff_open_source(const char *name, const char *out, ff_weights **weights);
