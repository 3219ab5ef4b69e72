/* The other ranks' side of the jobs: workers run them, while one thread talks to rank 0. */
#include "base/clock.h"
#include "base/ranks/messages.h"
#include "base/threads.h"
#include <stdlib.h>
#include <string.h>

/* The longest waits before the next report. It is how a rank learns of more jobs, or of the end. */
#define HUNGRY_SECONDS 0.001
#define BUSY_SECONDS 0.02

typedef struct {
    ff_cluster *cluster;
    ff_jobs jobs;
    const ff_progress *progress;
    int workers;
    double *cpu_reported;
    atomic_bool over;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t for_workers, for_reporter;
    ff_batch tasks, results;
    int running;
    ff_error *error; /* of a job, not yet reported */
} server;

/* Workers that may run a job now. */
static int free_workers(const server *self) {
    const int left = self->workers - self->cluster->taken_threads;
    return left > 0 ? left : 0;
}

/* NULL at the end. */
static ff_job *wait_for_task(server *self) {
    pthread_mutex_lock(&self->lock);
    while (!self->over && (!self->tasks.first || self->running >= free_workers(self)))
        pthread_cond_wait(&self->for_workers, &self->lock);
    ff_job *job = self->over ? NULL : ff_batch_take(&self->tasks);
    if (job) self->running++;
    pthread_mutex_unlock(&self->lock);
    return job;
}

/* Takes over the job and the error, which may be NULL. */
static void hand_in(server *self, ff_job *job, ff_error *error) {
    pthread_mutex_lock(&self->lock);
    self->running--;
    if (error)
        free(job);
    else
        ff_batch_add(&self->results, job);
    if (self->error)
        ff_error_free(error);
    else
        self->error = error;
    pthread_cond_signal(&self->for_reporter);
    pthread_mutex_unlock(&self->lock);
}

static void work(server *self) {
    ff_worker worker = {.jobs = &self->jobs, .stop = &self->over};
    bool failed = false;
    for (ff_job *job = NULL; !failed && (job = wait_for_task(self));) {
        ff_error *error = ff_worker_run(&worker, job);
        failed = error != NULL;
        hand_in(self, job, error);
    }
    ff_worker_close(&worker);
}

/* With the lock held. */
static int tasks_wanted(const server *self) {
    const int per_worker = self->jobs.brief ? 2 : 1;
    return per_worker * free_workers(self) - self->running - self->tasks.count;
}

/* Waits until there is something to say, or it is time to ask again. */
static ff_rank_report next_report(server *self, ff_batch *results) {
    pthread_mutex_lock(&self->lock);
    const bool busy = self->running && tasks_wanted(self) <= 0;
    if (!self->results.first && !self->error)
        ff_wait_at_most(&self->for_reporter, &self->lock, busy ? BUSY_SECONDS : HUNGRY_SECONDS);
    const ff_rank_report report = {.wanted = tasks_wanted(self),
                                   .stopped = ff_progress_stopped(self->progress),
                                   .failure = ff_failure_of(self->error),
                                   .cpu = ff_cpu_time() - *self->cpu_reported};
    *self->cpu_reported += report.cpu;
    self->error = NULL;
    *results = self->results;
    self->results = (ff_batch){0};
    pthread_mutex_unlock(&self->lock);
    return report;
}

static void pass_to_workers(server *self, ff_batch *tasks, bool over) {
    pthread_mutex_lock(&self->lock);
    while (tasks->first) ff_batch_add(&self->tasks, ff_batch_take(tasks));
    self->over = over;
    if (over || self->tasks.first) pthread_cond_broadcast(&self->for_workers);
    pthread_mutex_unlock(&self->lock);
}

static ff_error *report_until_over(server *self) {
    ff_error *error = NULL;
    while (!self->over) {
        ff_batch results = {0}, tasks = {0};
        ff_rank_answer answer = {0};
        const ff_rank_report report = next_report(self, &results);
        ff_send(FF_JOBS_CHANNEL, 0, &report, sizeof report);
        error = ff_batch_send(&results, 0);
        ff_batch_free(&results);
        if (!error) {
            ff_receive(FF_JOBS_CHANNEL, 0, &answer, sizeof answer);
            error = ff_batch_receive(&tasks, &self->jobs, 0);
        }
        pass_to_workers(self, &tasks, answer.over || error);
    }
    return error;
}

static ff_error *take_part(void *context, int thread) {
    if (thread == 0) return report_until_over(context);
    work(context);
    return NULL;
}

static ff_error *serve_jobs(server *self, const ff_announcement *announced) {
    ff_jobs *jobs = &self->jobs;
    jobs->task_size = announced->task_size;
    jobs->result_size = announced->result_size;
    jobs->threads_per_job = announced->threads_per_job;
    jobs->brief = announced->brief;
    if (jobs->share) FF_TRY(jobs->share(jobs->context));
    self->workers = self->cluster->spare ? 0 : ff_jobs_at_once(jobs, self->cluster->threads);
    ff_error *error = ff_parallel(self->workers + 1, take_part, self);
    ff_batch_free(&self->tasks);
    ff_batch_free(&self->results);
    ff_error_free(self->error);
    return error;
}

static const ff_jobs *find_kind(const ff_jobs *kinds, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(kinds[i].name ? kinds[i].name : "", name) == 0) return &kinds[i];
    return NULL;
}

static ff_error *serve_until_quit(ff_cluster *cluster, const ff_jobs *kinds, size_t count,
                                  const ff_progress *progress) {
    double cpu_reported = 0;
    while (true) {
        ff_announcement announced;
        ff_cluster_share(&announced, sizeof announced);
        if (announced.quit) return NULL;
        const ff_jobs *kind = find_kind(kinds, count, announced.name);
        if (!kind)
            return FF_FAIL("cannot run jobs of the kind '%s'; give all ranks the same command",
                           announced.name);
        server self = {.cluster = cluster,
                       .jobs = *kind,
                       .progress = progress,
                       .cpu_reported = &cpu_reported,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .for_workers = PTHREAD_COND_INITIALIZER,
                       .for_reporter = PTHREAD_COND_INITIALIZER};
        FF_TRY(serve_jobs(&self, &announced));
    }
}

ff_error *ff_cluster_serve(ff_cluster *cluster, const ff_jobs *kinds, size_t count,
                           const ff_progress *progress) {
    ff_error *error = serve_until_quit(cluster, kinds, count, progress);
    if (!error) return NULL;
    cluster->broken = true;
    return FF_WRAP(error, "rank %d", cluster->world.rank);
}
