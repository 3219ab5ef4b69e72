/* A trainer's state on disk, from which it goes on exactly as it would have. */
#pragma once
#include "train/trainer.h"

/* `round` is any number by which the caller tells its checkpoints apart. */
FF_CHECKED ff_error *ff_checkpoint_write(const char *path, int round, const ff_trainer *trainer);
/* Fails unless the file is whole, of this round and of the trainer's model. The trainer's state is
 * then undefined. */
FF_CHECKED ff_error *ff_checkpoint_read(const char *path, int round, ff_trainer *trainer);
/* Whether the file says that it is of a version that this program does not know yet. */
bool ff_checkpoint_is_newer(const char *path);
