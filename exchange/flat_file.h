/* Writing the flat weights file of eval/flat.h, and reading it with our own errors. */
#pragma once
#include "eval/flat.h"
#include "exchange/bytes.h"

/* It keeps the model, the scoring, the parameters and the calibration. */
void ff_flat_write(const ff_weights *weights, ff_bytes *out);
/* The most bytes of the file of any weights of this model that flipforge trains. */
uint64_t ff_flat_size(const ff_model *model);
FF_CHECKED ff_error *ff_flat_parse(const void *data, size_t size, ff_weights **out);
