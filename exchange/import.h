/* Making our own weights file of any that can be read. */
#pragma once
#include "exchange/quantise.h"

typedef struct {
    const char *name; /* as for ff_weights_open */
    const char *out;
    bool force; /* as in ff_overwrite */
    int threads;
} ff_import_job;

/* `weights` are the caller's to free, even after an error. */
FF_CHECKED ff_error *ff_import(const ff_import_job *job, ff_weights **weights, ff_clamped *clamped);

/* Readies weights from elsewhere for saving. If they have no calibration, fits one. If they have no
 * lineage, records `origin`, such as "npz", and the file `parent`, which may be NULL. */
FF_CHECKED ff_error *ff_import_finish(ff_weights *weights, const char *origin, const char *parent,
                                      int threads);
