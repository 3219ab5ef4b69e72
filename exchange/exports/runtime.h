/* The sources that go with a flat weights file: flipforge's own evaluation code. */
#pragma once
#include "base/error.h"

/* Writes PREFIX.h, PREFIX.c, PREFIX_avx2.c, PREFIX_avx512.c and example.c. */
FF_CHECKED ff_error *ff_export_runtime_sources(const char *folder, const char *prefix);
