/* The sources that go with a flat weights file: flipforge's own, as cmake/Exports.cmake lists them.
 */
#pragma once
#include "base/destination.h"

#define FF_ENGINE_BOOK_FILE "ffengine.ffb"

/* `format` is "runtime" or "engine". Both have PREFIX.h, PREFIX.c and its kernels. */
FF_CHECKED ff_error *ff_sources_check(const char *format, const char *folder, const char *prefix,
                                      ff_overwrite overwrite);
FF_CHECKED ff_error *ff_sources_write(const char *format, const char *folder, const char *prefix);
