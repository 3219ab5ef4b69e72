/* A player that speaks NBoard and GTP. */
#pragma once
#include "engine/settings.h"
#include <stdio.h>

/* Answers commands until `quit` or the end of the input. A bad command gets a complaint on
 * `output` and changes nothing. Another thread reads `input`, so that `ping` can stop a search. */
FF_CHECKED ff_error *ff_engine_run(const ff_weights *weights, const ff_engine_settings *settings,
                                   FILE *input, FILE *output);
