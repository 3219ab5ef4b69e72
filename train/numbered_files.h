/* Files that a job writes one after another, named round-NNNNNN and a suffix. */
#pragma once
#include "base/file.h"

FF_CHECKED ff_error *ff_numbered_path(char out[FF_PATH_MAX], const char *folder, int number,
                                      const char *suffix);
/* The numbers of those in the folder, rising, for the caller to free. A missing folder has none. */
FF_CHECKED ff_error *ff_numbered_files(const char *folder, const char *suffix, int **numbers,
                                       size_t *count);
