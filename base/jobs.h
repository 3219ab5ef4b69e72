/* Numbered jobs that run in parallel and are counted in order, so that what is counted does not
 * depend on who ran them. ff_jobs_run uses threads; ff_cluster_run (base/ranks/cluster.h) runs the
 * same description on MPI ranks too.
 *
 * A job is one record of `result_size` bytes, which starts as zeros and holds no pointers. `choose`
 * writes the task at its head, `run` reads that and writes the rest, and `receive` and `count` read
 * it all. Those three are called one at a time, in the process that leads, so they need no lock. */
#pragma once
#include "base/progress.h"
#include <stdint.h>

typedef enum {
    FF_JOB_TO_RUN,
    FF_JOB_KNOWN, /* `choose` has written the result too, so it is counted but not received */
    FF_JOB_NONE   /* ask again after the next result; with no job in progress, this is the end */
} ff_job_choice;

typedef struct {
    int64_t first, end; /* the numbers first .. end - 1 */
    int threads;        /* jobs at once; a cluster has its own number */
    /* Job k begins only once job k - lead is counted. 0: far enough to keep the threads busy. */
    int lead;
    void *context;
    size_t worker_size, result_size; /* both start as zeros */

    /* A thread opens a worker before its first job, and closes it even if opening fails. Either may
     * be NULL. */
    ff_error *(*open)(void *context, void *worker, const atomic_bool *stop);
    void (*close)(void *worker);
    /* Should return soon once `stop` is set; its result or error is then dropped. */
    ff_error *(*run)(void *context, void *worker, int64_t number, void *result);
    /* Takes the results in the order of their numbers. Setting `done` ends the jobs early. */
    ff_error *(*count)(void *context, int64_t number, const void *result, bool *done);

    /* All that follows is optional. */

    /* For jobs that are more than their number. `choice` starts as FF_JOB_TO_RUN. */
    ff_error *(*choose)(void *context, int64_t number, void *result, ff_job_choice *choice);
    size_t task_size; /* the bytes that `choose` writes for `run` */
    /* As `count` and before it, but as the results arrive. With this, `count` may be NULL, and then
     * no job waits for a slow one. */
    ff_error *(*receive)(void *context, int64_t number, const void *result, bool *done);
    /* For results that vary in size: the bytes of this one. Only they are sent, and only
     * the task starts as zeros. */
    size_t (*measure)(const void *result);

    /* These matter only to a cluster. */
    const char *name; /* by which the other ranks know this kind of job */
    /* With several ranks, all call it before the jobs, and it fills the others' contexts by
     * ff_cluster_share. */
    ff_error *(*share)(void *context);
    int threads_per_job; /* that `run` keeps busy; 0 is 1 */
    bool brief;          /* a job takes milliseconds, so a rank fetches its next ones early */
} ff_jobs;

/* Of `progress`, only `stop` is used; the call then succeeds with what has been counted. */
FF_CHECKED ff_error *ff_jobs_run(const ff_jobs *jobs, const ff_progress *progress);
