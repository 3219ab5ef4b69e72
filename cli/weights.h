/* The commands of `weights`. Each gets the arguments from its own name on. */
#pragma once
#include "eval/tensors.h"
#include <jansson.h>

FF_CHECKED ff_error *ff_cli_weights_info(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_weights_model(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_weights_kinds(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_weights_ablate(int argc, const char **argv);

/* A new list, with the name, type, shape, scale and bytes of each. */
json_t *ff_tensors_to_json(const ff_tensors *tensors);
