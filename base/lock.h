/* Keeps two jobs out of one folder. The system releases a lock however its process ends. */
#pragma once
#include "base/progress.h"
#include <stdio.h>

/* A zeroed one is not held. */
typedef struct {
    FILE *file;
} ff_lock;

/* Locks the file `name` in `folder`, and makes it if need be; its contents stay. `job`, such as
 * "run" or "match", is for the messages. Where the file system has no locks, this succeeds with a
 * warning to `progress`, since such a disk is still of use to a single job. */
FF_CHECKED ff_error *ff_lock_take(ff_lock *lock, const char *folder, const char *name,
                                  const char *job, const ff_progress *progress);
/* Safe to call again, and after a failure. */
void ff_lock_release(ff_lock *lock);
