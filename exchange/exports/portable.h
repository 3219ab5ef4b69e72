/* Exports for programs of one's own. Each takes any evaluator and reproduces its scores exactly.
 * They append to `out`, whose `failed` the caller checks. */
#pragma once
#include "eval/weights.h"
#include "exchange/bytes.h"

/* One header for C and C++, with the weights and PREFIX_score(mover, opponent). */
FF_CHECKED ff_error *ff_export_c(const ff_weights *weights, const char *prefix, ff_bytes *out);
/* NumPy arrays in a zip file. */
FF_CHECKED ff_error *ff_export_npz(const ff_weights *weights, ff_bytes *out);
/* An ONNX graph from board planes to scores in discs. */
FF_CHECKED ff_error *ff_export_onnx(const ff_weights *weights, ff_bytes *out);
