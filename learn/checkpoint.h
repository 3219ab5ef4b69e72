/* The trainer's state after a round, on disk as it is in memory. */
#pragma once
#include "base/error.h"

FF_CHECKED ff_error *ff_checkpoint_write(const char *path, int round, const float *state,
                                         size_t count);
/* Fails unless the file is whole, of this round and of this size. `state` is then undefined. */
FF_CHECKED ff_error *ff_checkpoint_read(const char *path, int round, float *state, size_t count);
