/* Forming a cluster, and rank 0's side of its jobs. */
#include "base/ranks/messages.h"
#include "base/system/quota.h"
#include "base/threads.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Equal shares, of which the first ones are larger if there is a remainder. */
static int share_of(int processors, ff_place place) {
    return processors / place.size + (place.rank < processors % place.size);
}

/* A launcher may pin ranks to processors of their own, but a quota is for all on the machine. */
static int own_share_of_processors(const ff_world *world) {
    const int allowed = share_of(ff_cpu_count(), world->on_processors);
    const double quota = ceil(ff_process_quota().processors);
    return isfinite(quota) ? (int)fmin(allowed, share_of((int)quota, world->on_machine)) : allowed;
}

ff_cluster ff_cluster_alone(int threads) {
    const int processors = ff_cpu_count();
    if (!threads) threads = (int)fmin(processors, FF_MAX_THREADS);
    const int busy = (int)fmin(threads, processors);
    return (ff_cluster){.world = {.size = 1},
                        .threads = threads,
                        .all_threads = threads,
                        .own_processors = busy,
                        .processors = busy};
}

static void count_all_threads(ff_cluster *cluster) {
    int threads = cluster->spare ? 0 : cluster->threads;
    if (!ff_cluster_leads(cluster)) {
        ff_send(FF_JOBS_CHANNEL, 0, &threads, sizeof threads);
        return;
    }
    for (int rank = 1; rank < cluster->world.size; rank++) {
        ff_receive(FF_JOBS_CHANNEL, rank, &threads, sizeof threads);
        cluster->all_threads += threads;
        cluster->processors += threads;
    }
}

ff_error *ff_cluster_open(ff_cluster *cluster, int threads) {
    *cluster = ff_cluster_alone(threads);
    ff_world world;
    FF_TRY(ff_transport_open(&world));
    if (world.size == 1) return NULL;
    const int share = own_share_of_processors(&world);
    *cluster = ff_cluster_alone((int)fmax(1, fmin(cluster->threads, share)));
    cluster->world = world;
    cluster->spare = share == 0;
    count_all_threads(cluster);
    return NULL;
}

void ff_cluster_close(ff_cluster *cluster) {
    if (cluster->world.size == 1 || cluster->broken) return;
    if (ff_cluster_leads(cluster))
        ff_cluster_share(&(ff_announcement){.quit = true}, sizeof(ff_announcement));
    ff_transport_close(&cluster->world);
}

ff_error *ff_cluster_share_array(void **data, size_t bytes) {
    ff_cluster_share(&bytes, sizeof bytes);
    if (ff_cluster_receives()) {
        free(*data);
        *data = bytes ? malloc(bytes) : NULL;
        if (bytes && !*data) return FF_NO_MEMORY();
    }
    if (bytes) ff_cluster_share(*data, bytes);
    return NULL;
}

typedef struct {
    ff_cluster *cluster;
    const ff_jobs *jobs;
    int serving;     /* ranks that have not been told that the jobs are over */
    ff_error *error; /* of an exchange */
} dealer;

static ff_error *announce(const ff_jobs *jobs) {
    ff_announcement announcement = {.task_size = jobs->task_size,
                                    .result_size = jobs->result_size,
                                    .threads_per_job = jobs->threads_per_job,
                                    .brief = jobs->brief};
    snprintf(announcement.name, sizeof announcement.name, "%s", jobs->name ? jobs->name : "");
    ff_cluster_share(&announcement, sizeof announcement);
    return jobs->share ? jobs->share(jobs->context) : NULL;
}

static ff_error *take_report(dealer *self, ff_job_queue *queue, int rank, int *wanted) {
    ff_rank_report report;
    ff_receive(FF_JOBS_CHANNEL, rank, &report, sizeof report);
    ff_batch results = {0};
    ff_error *error = ff_batch_receive(&results, self->jobs, rank);
    while (results.first) ff_job_queue_hand_in(queue, ff_batch_take(&results));
    if (report.stopped || report.failure.kind)
        ff_job_queue_end(queue, ff_failure_error(&report.failure, rank));
    self->cluster->others_cpu += report.cpu;
    *wanted = report.wanted;
    return error;
}

static ff_error *answer(dealer *self, ff_job_queue *queue, int rank) {
    int wanted = 0;
    FF_TRY(take_report(self, queue, rank, &wanted));
    ff_batch tasks = {0};
    for (ff_job *job = NULL; tasks.count < wanted && (job = ff_job_queue_take(queue));)
        ff_batch_add(&tasks, job);
    const ff_rank_answer reply = {.over = ff_job_queue_is_over(queue)};
    if (reply.over) self->serving--;
    ff_send(FF_JOBS_CHANNEL, rank, &reply, sizeof reply);
    ff_error *error = ff_batch_send(&tasks, rank);
    ff_batch_free(&tasks);
    return error;
}

/* Every rank reports many times a second, so answering them also looks out for a stop. */
static void deal(void *context, ff_job_queue *queue) {
    dealer *self = context;
    while (self->serving && !self->error)
        self->error = answer(self, queue, ff_await_sender(FF_JOBS_CHANNEL));
    ff_job_queue_end(queue, NULL);
}

ff_error *ff_cluster_run(ff_cluster *cluster, const ff_jobs *jobs, const ff_progress *progress) {
    if (!cluster) return ff_jobs_run(jobs, progress);
    if (jobs->first >= jobs->end) return NULL;
    dealer self = {.cluster = cluster, .jobs = jobs, .serving = cluster->world.size - 1};
    const ff_workforce workforce = {.own = ff_jobs_at_once(jobs, cluster->threads),
                                    .others = cluster->all_threads - cluster->threads,
                                    .resting = &cluster->taken_threads,
                                    .deal = self.serving ? deal : NULL,
                                    .context = &self};
    ff_error *error = self.serving ? announce(jobs) : NULL;
    if (!error) error = ff_job_queue_run(jobs, &workforce, progress);
    if (self.serving || self.error) cluster->broken = true;
    if (!self.error) return error;
    ff_error_free(error);
    return self.error;
}
