/* Printing an assessment, for the commands that make one. */
#pragma once
#include "train/assess.h"
#include <jansson.h>

/* A new object: positions, mae, rmse, bias, and the same for each of `phases` that has data. */
json_t *ff_assessment_json(const ff_assessment *assessment);
void ff_assessment_print(const ff_assessment *assessment);
