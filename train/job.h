/* From data to a weights file: choosing the model, fitting it, and saving it with its calibration
 * and lineage. Until that is done, checkpoints lie beside the file, in OUT.checkpoint. */
#pragma once
#include "exchange/model_file.h"
#include "train/fit.h"

typedef struct {
    const char *const *paths; /* of the data */
    int path_count;
    const char *out;
    const char *init; /* the weights to start from, or NULL */
    ff_model_request model;
    const char *usual_model; /* the built-in one that fills in what those two leave open */
    ff_fit_settings fit;
} ff_train_job;

/* As ff_fit. An interrupted fit's best weights are written too. */
FF_CHECKED ff_error *ff_train(const ff_train_job *job, ff_fit_result *result);
