#include "base/jobs_queue.h"
#include "base/memory.h"
#include "base/threads.h"
#include <string.h>

enum { LEAD_PER_WORKER = 64 };
#define STOP_SECONDS 0.01   /* between looks for a request to stop */
#define REST_SECONDS 0.0005 /* between a resting worker's looks at whether it may work again */

ff_job *ff_job_new(const ff_jobs *jobs, int64_t number) {
    ff_job *job = malloc(sizeof *job + jobs->result_size);
    if (!job) return NULL;
    *job = (ff_job){.number = number, .size = jobs->task_size};
    memset(job->record, 0, jobs->measure ? jobs->task_size : jobs->result_size);
    return job;
}

ff_error *ff_worker_run(ff_worker *worker, ff_job *job) {
    const ff_jobs *jobs = worker->jobs;
    if (!worker->state) {
        worker->state = calloc(1, jobs->worker_size ? jobs->worker_size : 1);
        if (!worker->state) return FF_NO_MEMORY();
        if (jobs->open) FF_TRY(jobs->open(jobs->context, worker->state, worker->stop));
    }
    FF_TRY(jobs->run(jobs->context, worker->state, job->number, job->record));
    job->size = jobs->measure ? jobs->measure(job->record) : jobs->result_size;
    return NULL;
}

void ff_worker_close(ff_worker *worker) {
    if (worker->state && worker->jobs->close) worker->jobs->close(worker->state);
    free(worker->state);
    worker->state = NULL;
}

struct ff_job_queue {
    const ff_jobs *jobs;
    const ff_workforce *workforce;
    const ff_progress *progress;
    int64_t lead;
    atomic_bool over;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed, ended;
    int64_t taken, counted; /* the first job that is not */
    int64_t running;
    bool none_to_choose; /* since the last result */
    ff_job **waiting;    /* results that are not yet counted, by number modulo `lead` */
    ff_error *error;
};

/* The static functions from here to `take` are called with the lock held. */

static void end(ff_job_queue *self, ff_error *error) {
    if (atomic_exchange(&self->over, true))
        ff_error_free(error);
    else
        self->error = error;
    pthread_cond_broadcast(&self->changed);
    pthread_cond_broadcast(&self->ended);
}

static bool is_over(ff_job_queue *self) {
    if (ff_progress_stopped(self->progress)) end(self, NULL);
    return self->over;
}

/* Takes over the job, and counts the results whose turn has come. */
static void count_in_order(ff_job_queue *self, ff_job *job) {
    const ff_jobs *jobs = self->jobs;
    if (!jobs->count || self->over) {
        free(job);
        return;
    }
    self->waiting[job->number % self->lead] = job;
    while (!self->over && (job = self->waiting[self->counted % self->lead])) {
        self->waiting[self->counted++ % self->lead] = NULL;
        bool done = false;
        ff_error *error = jobs->count(jobs->context, job->number, job->record, &done);
        free(job);
        if (error || done) end(self, error);
    }
}

static bool has_more(const ff_job_queue *self) {
    return self->taken < self->jobs->end && !self->none_to_choose;
}

static bool is_too_far_ahead(const ff_job_queue *self) {
    return self->jobs->count && self->taken - self->counted >= self->lead;
}

static void end_if_finished(ff_job_queue *self) {
    if (!self->running && !has_more(self)) end(self, NULL);
}

/* Leaves `out` alone unless the next job is one to run. */
static ff_error *choose(ff_job_queue *self, ff_job **out) {
    const ff_jobs *jobs = self->jobs;
    ff_job *job = ff_job_new(jobs, self->taken);
    if (!job) return FF_NO_MEMORY();
    ff_job_choice choice = FF_JOB_TO_RUN;
    ff_error *error =
        jobs->choose ? jobs->choose(jobs->context, job->number, job->record, &choice) : NULL;
    if (error || choice == FF_JOB_NONE) {
        self->none_to_choose = true;
        free(job);
        return error;
    }
    self->taken++;
    if (choice == FF_JOB_KNOWN) {
        count_in_order(self, job);
        return NULL;
    }
    self->running++;
    *out = job;
    return NULL;
}

static ff_job *take(ff_job_queue *self) {
    ff_job *job = NULL;
    while (!job && !is_over(self) && has_more(self) && !is_too_far_ahead(self)) {
        ff_error *error = choose(self, &job);
        if (error) end(self, error);
    }
    end_if_finished(self);
    return job;
}

ff_job *ff_job_queue_take(ff_job_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    ff_job *job = take(queue);
    pthread_mutex_unlock(&queue->lock);
    return job;
}

void ff_job_queue_hand_in(ff_job_queue *queue, ff_job *job) {
    const ff_jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    bool done = false;
    ff_error *error = NULL;
    if (jobs->receive && !queue->over)
        error = jobs->receive(jobs->context, job->number, job->record, &done);
    if (error) end(queue, error);
    count_in_order(queue, job);
    if (done) end(queue, NULL);
    queue->running--;
    queue->none_to_choose = false;
    end_if_finished(queue);
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void ff_job_queue_end(ff_job_queue *queue, ff_error *error) {
    pthread_mutex_lock(&queue->lock);
    end(queue, error);
    pthread_mutex_unlock(&queue->lock);
}

bool ff_job_queue_is_over(ff_job_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    const bool over = is_over(queue);
    pthread_mutex_unlock(&queue->lock);
    return over;
}

/* NULL at the end. */
static ff_job *wait_for_job(ff_job_queue *self, int worker) {
    const ff_workforce *workforce = self->workforce;
    ff_job *job = NULL;
    pthread_mutex_lock(&self->lock);
    while (!job && !self->over) {
        if (workforce->resting && worker >= workforce->own - *workforce->resting) {
            ff_wait_at_most(&self->ended, &self->lock, REST_SECONDS);
            continue;
        }
        job = take(self);
        if (!job && !self->over) pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return job;
}

static void work(ff_job_queue *self, int number) {
    ff_worker worker = {.jobs = self->jobs, .stop = &self->over};
    for (ff_job *job = NULL; (job = wait_for_job(self, number));) {
        ff_error *error = ff_worker_run(&worker, job);
        if (error) ff_job_queue_end(self, error);
        ff_job_queue_hand_in(self, job);
    }
    ff_worker_close(&worker);
}

/* Passes a request to stop on to the jobs in progress. A signal handler can wake no thread, so
 * this one looks for itself. */
static void watch_for_stop(ff_job_queue *self) {
    pthread_mutex_lock(&self->lock);
    while (!is_over(self)) ff_wait_at_most(&self->ended, &self->lock, STOP_SECONDS);
    pthread_mutex_unlock(&self->lock);
}

static ff_error *take_part(void *context, int thread) {
    ff_job_queue *self = context;
    if (thread)
        work(self, thread - 1);
    else if (self->workforce->deal)
        self->workforce->deal(self->workforce->context, self);
    else
        watch_for_stop(self);
    return NULL;
}

/* No more than can have a job at once. */
static int threads_to_start(const ff_jobs *jobs, int wanted) {
    int threads = wanted < FF_MAX_THREADS ? wanted : FF_MAX_THREADS - 1;
    if (jobs->lead && threads > jobs->lead) threads = jobs->lead;
    if (threads > jobs->end - jobs->first) threads = (int)(jobs->end - jobs->first);
    return threads;
}

ff_error *ff_job_queue_run(const ff_jobs *jobs, const ff_workforce *workforce,
                           const ff_progress *progress) {
    const int threads = threads_to_start(jobs, workforce->own);
    if (threads < 1) return NULL;
    const int64_t workers = workforce->own + workforce->others;
    ff_job_queue self = {.jobs = jobs,
                         .workforce = workforce,
                         .progress = progress,
                         .lead = jobs->lead ? jobs->lead : LEAD_PER_WORKER * workers,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER,
                         .ended = PTHREAD_COND_INITIALIZER,
                         .taken = jobs->first,
                         .counted = jobs->first};
    self.waiting = calloc((size_t)self.lead, sizeof(ff_job *));
    if (!self.waiting) return FF_NO_MEMORY();
    ff_error *error = ff_parallel(threads + 1, take_part, &self);
    for (int64_t i = 0; i < self.lead; i++) free(self.waiting[i]);
    free(self.waiting);
    return error ? error : self.error;
}

ff_error *ff_jobs_run(const ff_jobs *jobs, const ff_progress *progress) {
    return ff_job_queue_run(jobs, &(ff_workforce){.own = jobs->threads}, progress);
}
