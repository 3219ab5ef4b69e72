/* Copying an evaluator into another model: the round loop, with that evaluator as its teacher.
 * These are the functions that an export is handed. */
#pragma once
#include "exchange/export.h"

/* Fits `model` to the static scores of `source`, in games that the two play together. The result
 * does not depend on the number of threads. */
FF_CHECKED ff_error *ff_distill(const ff_weights *source, const ff_model *model,
                                const ff_distillation *job, ff_weights **out);

/* Compares static scores over games of `source` that ff_distill never plays. */
FF_CHECKED ff_error *ff_compare_scores(const ff_weights *source, const ff_weights *copy,
                                       const ff_distillation *job, ff_difference *out);
