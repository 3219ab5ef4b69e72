/* Weights on disk. */
#pragma once
#include "eval/weights.h"

/* Writes our HDF5 weights file, atomically. Equal weights give equal bytes. */
FF_CHECKED ff_error *ff_weights_save(const ff_weights *weights, const char *path);
/* Opens a weights file, a run folder, a shipped evaluator's name or another engine's weights
 * file, recognised by content. NULL names the default shipped evaluator. */
FF_CHECKED ff_error *ff_weights_open(const char *name, ff_weights **out);
