/* Numbered jobs that run in parallel and are counted in order, so that what is counted does not
 * depend on the threads. */
#pragma once
#include "base/progress.h"
#include <stdint.h>

typedef struct {
    int64_t first, end; /* the numbers first .. end - 1 */
    int threads;
    /* Job k begins only once job k - lead is counted. 0: far enough to keep the threads busy. */
    int lead;
    void *context;
    size_t worker_size, result_size; /* both start as zeros */
    /* Each thread has a worker, which is closed even if opening fails. Either may be NULL. */
    ff_error *(*open)(void *context, void *worker, const atomic_bool *stop);
    void (*close)(void *worker);
    /* Should return soon once `stop` is set; its result is then dropped. */
    ff_error *(*run)(void *context, void *worker, int64_t number, void *result);
    /* Called by one thread at a time. Setting `done` ends the jobs early. */
    ff_error *(*count)(void *context, int64_t number, const void *result, bool *done);
} ff_jobs;

/* Of `progress`, only `stop` is used; the call then succeeds with what has been counted. */
FF_CHECKED ff_error *ff_jobs_run(const ff_jobs *jobs, const ff_progress *progress);
