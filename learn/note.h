/* Notes to the user, formatted. */
#pragma once
#include "base/progress.h"

__attribute__((format(printf, 2, 3))) void ff_note(const ff_progress *progress, const char *format,
                                                   ...);
/* Notes "error; remedy", and frees the error. */
void ff_note_error(const ff_progress *progress, ff_error *error, const char *remedy);
