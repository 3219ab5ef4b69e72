/* From data to a weights file: choosing the model, fitting it, and saving it with its calibration
 * and lineage. Until that is done, checkpoints lie beside the file, in OUT.checkpoint. */
#pragma once
#include "exchange/model_file.h"
#include "train/fit.h"

typedef struct {
    const char *const *paths; /* of the data */
    int path_count;
    const char *out;
    bool force;       /* lets a finished fit replace a file at `out` */
    const char *init; /* the weights to start from, or NULL */
    ff_model_request model;
    const char *usual_model; /* the built-in one that fills in what those two leave open */
    ff_fit_settings fit;
} ff_train_job;

/* As ff_fit, but a fit that ends no better than it began fails, and writes nothing. An interrupted
 * fit writes its best weights so far only where they replace nobody's file; `result->weights` is
 * NULL if it did not. */
FF_CHECKED ff_error *ff_train(const ff_train_job *job, ff_fit_result *result);
