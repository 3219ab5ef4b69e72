/* The commands of `weights`. Each gets the arguments from its own name on. */
#pragma once
#include "base/error.h"

FF_CHECKED ff_error *ff_cli_weights_info(int argc, const char **argv);
FF_CHECKED ff_error *ff_cli_weights_ablate(int argc, const char **argv);
