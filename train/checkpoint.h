/* The checkpoints of a run or a fit: a trainer's state, from which it goes on exactly as it would
 * have, and whatever else its job needs. A job keeps them in a folder that it has locked, and
 * numbers them from 1. Only the newest is kept. */
#pragma once
#include "train/trainer.h"

#define FF_CHECKPOINT_SUFFIX ".bin" /* after a name of train/numbered_files.h */

typedef struct {
    const void *data;
    size_t size;
} ff_checkpoint_part;

typedef struct {
    int number;       /* 0 if there was none */
    void *attachment; /* the parts that were saved, joined, with a zero byte after them; to free */
    size_t size;
} ff_checkpoint;

/* After a failure, the checkpoint before still holds. */
FF_CHECKED ff_error *ff_checkpoint_save(const char *folder, int number, const ff_trainer *trainer,
                                        const ff_checkpoint_part *parts, int part_count);
/* Gives the trainer the state of the newest checkpoint up to number `last`; without one it is left
 * as it is. Later ones are of work that was given up, and are removed. One that cannot be read is
 * named to `progress` and set aside. */
FF_CHECKED ff_error *ff_checkpoint_load(const char *folder, int last, ff_trainer *trainer,
                                        const ff_progress *progress, ff_checkpoint *out);
/* Fails if a later version of flipforge has written one. Ask this before anything is changed. */
FF_CHECKED ff_error *ff_checkpoints_refuse_newer(const char *folder);

/* Reads one file, wherever it lies. Fails, and leaves the trainer as it is, unless the file is
 * whole, of this number and of the trainer's model. */
FF_CHECKED ff_error *ff_checkpoint_read(const char *path, int number, ff_trainer *trainer,
                                        ff_checkpoint *out);
