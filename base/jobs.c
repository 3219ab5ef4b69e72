#include "base/jobs.h"
#include "base/memory.h"
#include "base/threads.h"
#include <time.h>

enum { LEAD_PER_THREAD = 64, NO_JOB = -1, SUPERVISOR_NAP_NS = 10000000 };

typedef struct {
    const ff_jobs *jobs;
    const ff_progress *progress;
    int64_t lead;
    atomic_bool over;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    int64_t taken, counted; /* the first job that is not */
    void **waiting;         /* results that are not yet counted, by number modulo `lead` */
    int working;            /* threads */
} pool;

static int64_t take_job(pool *self) {
    pthread_mutex_lock(&self->lock);
    while (!atomic_load(&self->over) && self->taken >= self->counted + self->lead)
        pthread_cond_wait(&self->changed, &self->lock);
    const bool more = !atomic_load(&self->over) && self->taken < self->jobs->end;
    const int64_t number = more ? self->taken++ : NO_JOB;
    pthread_mutex_unlock(&self->lock);
    return number;
}

/* Takes over `result`, and counts the results whose turn has come. */
static ff_error *hand_in(pool *self, int64_t number, void *result) {
    ff_error *error = NULL;
    pthread_mutex_lock(&self->lock);
    self->waiting[number % self->lead] = result;
    while (!atomic_load(&self->over) && self->waiting[self->counted % self->lead]) {
        void **next = &self->waiting[self->counted % self->lead];
        bool done = false;
        error = self->jobs->count(self->jobs->context, self->counted++, *next, &done);
        free(*next);
        *next = NULL;
        if (error || done) atomic_store(&self->over, true);
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return error;
}

static ff_error *run_jobs(pool *self, void *worker) {
    const ff_jobs *jobs = self->jobs;
    for (int64_t number = 0; (number = take_job(self)) != NO_JOB;) {
        void *result = calloc(1, jobs->result_size);
        if (!result) return FF_NO_MEMORY();
        ff_error *error = jobs->run(jobs->context, worker, number, result);
        if (error) {
            free(result);
            return error;
        }
        FF_TRY(hand_in(self, number, result));
    }
    return NULL;
}

static ff_error *work(pool *self) {
    const ff_jobs *jobs = self->jobs;
    FF_SCOPED void *worker = FF_OWN(calloc(1, jobs->worker_size));
    ff_error *error = worker ? NULL : FF_NO_MEMORY();
    if (!error && jobs->open) error = jobs->open(jobs->context, worker, &self->over);
    if (!error) error = run_jobs(self, worker);
    if (error) atomic_store(&self->over, true);
    if (worker && jobs->close) jobs->close(worker);
    pthread_mutex_lock(&self->lock);
    self->working--;
    pthread_mutex_unlock(&self->lock);
    return error;
}

/* Passes a request to stop on to the jobs in progress. A signal handler can wake no thread, so
 * this one looks for itself. */
static ff_error *supervise(pool *self) {
    pthread_mutex_lock(&self->lock);
    while (self->working) {
        if (ff_progress_stopped(self->progress)) atomic_store(&self->over, true);
        pthread_cond_broadcast(&self->changed);
        pthread_mutex_unlock(&self->lock);
        nanosleep(&(struct timespec){.tv_nsec = SUPERVISOR_NAP_NS}, NULL);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static ff_error *take_part(void *context, int thread) {
    return thread == 0 ? supervise(context) : work(context);
}

ff_error *ff_jobs_run(const ff_jobs *jobs, const ff_progress *progress) {
    int workers = jobs->threads < FF_MAX_THREADS ? jobs->threads : FF_MAX_THREADS - 1;
    if (jobs->lead && workers > jobs->lead) workers = jobs->lead;
    if (workers > jobs->end - jobs->first) workers = (int)(jobs->end - jobs->first);
    if (workers < 1) return NULL;
    pool self = {.jobs = jobs,
                 .progress = progress,
                 .lead = jobs->lead ? jobs->lead : LEAD_PER_THREAD * workers,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER,
                 .taken = jobs->first,
                 .counted = jobs->first,
                 .working = workers};
    self.waiting = calloc((size_t)self.lead, sizeof *self.waiting);
    if (!self.waiting) return FF_NO_MEMORY();
    ff_error *error = ff_parallel(workers + 1, take_part, &self);
    for (int64_t i = 0; i < self.lead; i++) free(self.waiting[i]);
    free(self.waiting);
    return error;
}
