/* Two pieces of work at once, so that no core waits for the disk. */
#pragma once
#include "base/error.h"

typedef ff_error *ff_work(void *context);

/* Does `work` on this thread and `other`, which may be NULL, on a second. Returns the error of
 * `work` first, unless that is an interruption, which would promise that all was saved. */
FF_CHECKED ff_error *ff_run_beside(ff_work *work, ff_work *other, void *context);
