/* Models by name: the built-in ones of models/, and users' files. */
#pragma once
#include "eval/model.h"

/* A built-in name is never taken for a file's; write ./edax for that. */
bool ff_model_is_built_in(const char *name);
FF_CHECKED ff_error *ff_model_open(const char *name, ff_model *model);
/* If a built-in model has the same features but for their names, gives them those names. */
FF_CHECKED ff_error *ff_model_take_built_in_names(ff_model *model);

/* --model, --features and --width; NULL or 0 where one is not given. */
typedef struct {
    const char *model, *features;
    int width;
} ff_model_request;

/* The model to train. What the request leaves open comes from `parent`, the model of --init, or if
 * that is NULL from the built-in model named `fallback`. */
FF_CHECKED ff_error *ff_model_choose(const ff_model_request *request, const ff_model *parent,
                                     const char *fallback, ff_model *model);
