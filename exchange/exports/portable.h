/* Exports for programs of one's own: the `write` functions of exchange/exports/formats.h. */
#pragma once
#include "exchange/exports/formats.h"

/* One header for C and C++, with the weights and PREFIX_score(mover, opponent). */
FF_CHECKED ff_error *ff_export_c(const ff_weights *weights, ff_export_settings *settings,
                                 ff_bytes *out);
/* NumPy arrays in a zip file. */
FF_CHECKED ff_error *ff_export_npz(const ff_weights *weights, ff_export_settings *settings,
                                   ff_bytes *out);
/* An ONNX graph from board planes to scores in discs. */
FF_CHECKED ff_error *ff_export_onnx(const ff_weights *weights, ff_export_settings *settings,
                                    ff_bytes *out);
/* A page to play on; if the path ends in .mjs or .js, its engine alone. It runs clang. */
FF_CHECKED ff_error *ff_export_web(const ff_weights *weights, ff_export_settings *settings,
                                   ff_bytes *out);
