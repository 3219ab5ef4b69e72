/* The sources that go with a flat weights file: flipforge's own evaluation code. */
#pragma once
#include "exchange/exports/amalgam.h"

/* Adds all that is needed to read a flat file and score boards. */
void ff_amalgam_add_evaluator(ff_amalgam *amalgam);
/* Writes PREFIX.h, PREFIX.c and example.c. */
FF_CHECKED ff_error *ff_export_runtime_sources(const char *folder, const char *prefix);
