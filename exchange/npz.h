/* Weights as NumPy arrays, as docs/export.md describes them. ff_export_npz writes the file. */
#pragma once
#include "exchange/npy.h"

#define FF_NPZ_FORMAT "flipforge-npz"
enum { FF_NPZ_VERSION = 2, FF_NPZ_CHECKSUM_SIZE = sizeof "0123456789abcdef" };

/* Reads what ff_export_npz wrote, edited or not, or just `model_text` and the tensors. */
FF_CHECKED ff_error *ff_npz_weights(const void *data, size_t size, ff_weights **out,
                                    ff_clamped *clamped);

/* Of the tables that a linear model or one of tables plays with. Returns `text`. */
char *ff_npz_tables_checksum(const ff_weights *weights, char text[FF_NPZ_CHECKSUM_SIZE]);

/* The model of a file that flipforge 0.1.0 or 0.2.0 wrote, which has no `model_text`. */
FF_CHECKED ff_error *ff_npz_infer_model(const ff_npz *npz, ff_model *model);
