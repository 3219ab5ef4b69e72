/* The check that a job resumes with the settings that it began with. Settings are a flat JSON
 * object whose keys are the names that the user knows. */
#pragma once
#include "base/error.h"
#include <jansson.h>
#include <stdint.h>

/* The value of a setting that names a file. It counts as the same while `contents`, a hash, is the
 * same, wherever the file lies. */
json_t *ff_file_setting(const char *name, uint64_t contents);

/* Compares each key of `wanted` with `saved`, where a missing key counts as null. The error, which
 * is FF_BAD_USAGE, reads "the settings have changed: depth was 4 and is now 6, ...; REMEDY". */
FF_CHECKED ff_error *ff_refuse_changed_settings(const json_t *saved, const json_t *wanted,
                                                const char *remedy);
