/* Weights on disk. */
#pragma once
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include "exchange/quantise.h"

/* Writes our HDF5 weights file, atomically. Equal weights give equal bytes. */
FF_CHECKED ff_error *ff_weights_save(const ff_weights *weights, const char *path);
/* Opens a weights file, a run folder, a shipped evaluator's name or an npz or another engine's
 * file, recognised by content and perhaps in an archive. NULL names the default evaluator. */
FF_CHECKED ff_error *ff_weights_open(const char *name, ff_weights **out);
/* The same, of a file in memory. `name` is for messages. */
FF_CHECKED ff_error *ff_weights_open_memory(const char *name, const void *data, size_t size,
                                            ff_weights **out);

/* What a file tells besides its weights. */
typedef struct {
    const char *format; /* "h5", "flat", "npz", or an engine's name */
    bool edited;        /* it lacks the checksum that we wrote, so its calibration may be stale */
    ff_clamped clamped;
} ff_weights_origin;

/* Reads the file at a path. Unlike ff_weights_open, it accepts floats that have to be clamped. */
FF_CHECKED ff_error *ff_weights_read(const char *path, ff_weights **out, ff_weights_origin *origin);
/* Reads an open HDF5 file, which must be one of ours. */
FF_CHECKED ff_error *ff_weights_read_hdf5(ff_h5 *file, const char *path, ff_weights **out,
                                          ff_weights_origin *origin);

/* Whether a file is meant as weights, sound or not, and so is no model's text. */
bool ff_looks_like_weights(const char *path);
/* The file that ff_weights_open would read. Shipped evaluators are looked for in
 * FLIPFORGE_WEIGHTS_DIR if it is set, and otherwise near the running program or library. */
FF_CHECKED ff_error *ff_weights_locate(const char *name, char path[FF_PATH_MAX]);
/* Identifies the model, the scoring and the parameters; not the calibration or lineage. */
uint64_t ff_weights_hash(const ff_weights *weights);
/* Whether files of version 1 can hold this model. Its weights then keep the hash that they had. */
bool ff_model_is_version_1(const ff_model *model);
