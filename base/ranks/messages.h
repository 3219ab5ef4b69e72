/* What the ranks say to each other about jobs.
 *
 * Rank 0 broadcasts an announcement, and all call the jobs' `share`. Each other rank then sends one
 * report after another, with its results and the number of jobs that it wants, so a slow rank
 * simply runs fewer. Rank 0 answers each, until it answers that the jobs are over. */
#pragma once
#include "base/jobs_queue.h"
#include "base/ranks/cluster.h"

enum { FF_JOB_NAME_SIZE = 32, FF_FAILURE_TEXT = 1024 };

/* An error on its way to rank 0. */
typedef struct {
    ff_error_kind kind; /* 0 for none */
    char text[FF_FAILURE_TEXT];
} ff_failure;

/* Frees the error, which may be NULL. */
ff_failure ff_failure_of(ff_error *error);
FF_CHECKED ff_error *ff_failure_error(const ff_failure *failure, int rank);

typedef struct {
    bool quit;
    char name[FF_JOB_NAME_SIZE];
    size_t task_size, result_size;
    int threads_per_job;
    bool brief;
} ff_announcement;

/* A batch of results follows it. */
typedef struct {
    int wanted;
    bool stopped;
    ff_failure failure;
    double cpu; /* seconds since the last report */
} ff_rank_report;

/* A batch of tasks follows it. */
typedef struct {
    bool over;
} ff_rank_answer;

/* Jobs in the order of their adding. A zeroed one is empty. */
typedef struct {
    ff_job *first, *last;
    int count;
} ff_batch;

void ff_batch_add(ff_batch *batch, ff_job *job);
/* The first, or NULL. */
ff_job *ff_batch_take(ff_batch *batch);
void ff_batch_free(ff_batch *batch);
/* Empties the batch. After a failure of this or the next, the cluster is broken. */
FF_CHECKED ff_error *ff_batch_send(ff_batch *batch, int rank);
/* Adds to the batch. */
FF_CHECKED ff_error *ff_batch_receive(ff_batch *batch, const ff_jobs *jobs, int rank);

/* How many of these jobs so many threads run at once. */
int ff_jobs_at_once(const ff_jobs *jobs, int threads);
