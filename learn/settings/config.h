/* Settings files: lines of `name = value`, and a `plan = ...` line (plan.h) for each
 * round that is to be repeated. Paths are relative to the file. */
#pragma once
#include "learn/settings/settings.h"

/* Adds the file's settings to `out`, which the caller frees even after an error. */
FF_CHECKED ff_error *ff_config_read(const char *path, ff_settings *out);
FF_CHECKED ff_error *ff_config_read_memory(const void *data, size_t size, ff_settings *out);
/* Atomically. Paths must be plain names. The threads are left out, since they change no result. */
FF_CHECKED ff_error *ff_config_write(const char *path, const ff_settings *settings);
/* Whether ff_config_write made the file, and nobody has changed it since. */
bool ff_config_is_as_written(const char *path);
