/* The inside of base/jobs.h, for base/ranks/, which lends the queue the threads of other ranks. */
#pragma once
#include "base/jobs.h"

/* From malloc. */
typedef struct ff_job {
    struct ff_job *next; /* for whoever holds it */
    int64_t number;
    size_t size; /* the bytes of `record` that are written: the task's, and then the result's */
    max_align_t record[];
} ff_job;

/* With room for a result. NULL without memory. */
ff_job *ff_job_new(const ff_jobs *jobs, int64_t number);

/* One thread's means of running jobs. `state` starts as NULL. */
typedef struct {
    const ff_jobs *jobs;
    const atomic_bool *stop;
    void *state;
} ff_worker;

FF_CHECKED ff_error *ff_worker_run(ff_worker *worker, ff_job *job);
void ff_worker_close(ff_worker *worker);

typedef struct ff_job_queue ff_job_queue;

/* Who works on a queue. */
typedef struct {
    int own, others; /* workers in this process, and elsewhere */
    /* So many of the own ones begin no job, for as long as it says so. May be NULL. */
    const atomic_int *resting;
    /* Runs beside the own workers until the queue is over, and deals to the others. May be NULL. */
    void (*deal)(void *context, ff_job_queue *queue);
    void *context;
} ff_workforce;

FF_CHECKED ff_error *ff_job_queue_run(const ff_jobs *jobs, const ff_workforce *workforce,
                                      const ff_progress *progress);
/* A job to run, or NULL if none can begin now. */
ff_job *ff_job_queue_take(ff_job_queue *queue);
/* Takes over a job that has been run. */
void ff_job_queue_hand_in(ff_job_queue *queue, ff_job *job);
/* Ends the jobs early. Takes over `error`, which may be NULL, and is dropped if they were over. */
void ff_job_queue_end(ff_job_queue *queue, ff_error *error);
/* Also passes on a request to stop, so ask often. */
bool ff_job_queue_is_over(ff_job_queue *queue);
