/* A pass of training as replicas, which the ranks take in turn. Rank 0 sends each the trainer and
 * its replicas' positions, gets the replicas back, and merges them in their order. */
#include "base/ranks/messages.h"
#include "base/threads.h"
#include "learn/ranks/services.h"
#include "train/blas.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_BLAS_CALLERS = 64 }; /* that OpenBLAS is built for */

typedef struct {
    int replicas; /* 0 ends the service */
    size_t positions;
    ff_pass pass;
    ff_model model;
} training_job;

/* This rank's part of a job. */
typedef struct {
    ff_ranks *ranks;
    const training_job *job;
    ff_trainer *trainer;
    const ff_position *rows[FF_MAX_REPLICAS]; /* by replica */
    double rmse[FF_MAX_REPLICAS];
    int at_once, threads_each;
} share;

/* Rank 0 has more to do than the others, so its turn comes last. */
static int first_replica(const ff_world *world, int rank) {
    return (rank + world->size - 1) % world->size;
}

static ff_span positions_of(const training_job *job, int replica) {
    const size_t first = job->positions * (size_t)replica / (size_t)job->replicas;
    const size_t end = job->positions * (size_t)(replica + 1) / (size_t)job->replicas;
    return (ff_span){.first = first, .count = end - first};
}

static ff_error *train_in_turn(void *context, int lane) {
    share *self = context;
    const ff_world *world = &self->ranks->cluster.world;
    const int first = first_replica(world, world->rank) + lane * world->size;
    for (int r = first; r < self->job->replicas; r += self->at_once * world->size) {
        ff_pass pass = ff_replica_pass(&self->job->pass, r, self->job->replicas);
        pass.threads = self->threads_each;
        FF_TRY(ff_trainer_copy(self->trainer, &self->ranks->replicas[r]));
        FF_TRY(ff_trainer_pass(self->ranks->replicas[r], self->rows[r],
                               positions_of(self->job, r).count, &pass, &self->rmse[r]));
    }
    return NULL;
}

static ff_error *train_share(share *self) {
    ff_ranks *ranks = self->ranks;
    const int left =
        self->job->replicas - first_replica(&ranks->cluster.world, ranks->cluster.world.rank);
    if (left <= 0) return NULL;
    const int count = (left + ranks->cluster.world.size - 1) / ranks->cluster.world.size;
    const int threads =
        ff_blas_threads((int)fmin(ff_useful_threads(ranks->cluster.threads), MOST_BLAS_CALLERS));
    self->at_once = count < threads ? count : threads;
    self->threads_each = (int)fmin(FF_REPLICA_THREADS, (double)threads / self->at_once);
    ranks->cluster.taken_threads = self->at_once * self->threads_each;
    ff_error *error = ff_parallel(self->at_once, train_in_turn, self);
    ranks->cluster.taken_threads = 0;
    return error;
}

/* Says whether this rank can go on, so that a failure never leaves an exchange half done. */
static bool report(ff_error *error) {
    const ff_failure failure = ff_failure_of(error);
    ff_send(FF_TRAINING_CHANNEL, 0, &failure, sizeof failure);
    return !failure.kind;
}

static ff_error *take_report(int rank) {
    ff_failure failure = {0};
    ff_receive(FF_TRAINING_CHANNEL, rank, &failure, sizeof failure);
    return ff_failure_error(&failure, rank);
}

static void serve_job(ff_ranks *ranks, const training_job *job, ff_trainer **trainer,
                      ff_positions *room) {
    const int first = first_replica(&ranks->cluster.world, ranks->cluster.world.rank);
    const int step = ranks->cluster.world.size;
    const size_t state_bytes = ff_trainer_memory(&job->model);
    size_t rows = 0;
    for (int r = first; r < job->replicas; r += step) rows += positions_of(job, r).count;
    ff_error *error = *trainer ? NULL : ff_trainer_new(&job->model, 0, trainer);
    if (!error && !ff_positions_reserve(room, rows)) error = FF_NO_MEMORY();
    if (!report(error)) return;
    ff_receive(FF_TRAINING_CHANNEL, 0, ff_trainer_state(*trainer), state_bytes);
    share own = {.ranks = ranks, .job = job, .trainer = *trainer};
    ff_position *next = room->rows;
    for (int r = first; r < job->replicas; r += step) {
        const size_t count = positions_of(job, r).count;
        ff_receive(FF_TRAINING_CHANNEL, 0, next, count * sizeof *next);
        own.rows[r] = next;
        next += count;
    }
    if (!report(train_share(&own))) return;
    for (int r = first; r < job->replicas; r += step) {
        ff_send(FF_TRAINING_CHANNEL, 0, &own.rmse[r], sizeof(double));
        ff_send(FF_TRAINING_CHANNEL, 0, ff_trainer_state(ranks->replicas[r]), state_bytes);
    }
}

void *ff_serve_training(void *ranks) {
    ff_trainer *trainer = NULL;
    ff_positions room = {0};
    while (true) {
        training_job job = {0};
        ff_receive(FF_TRAINING_CHANNEL, 0, &job, sizeof job);
        if (!job.replicas) break;
        serve_job(ranks, &job, &trainer, &room);
    }
    ff_trainer_free(trainer);
    free(room.rows);
    return NULL;
}

void ff_end_training_service(const ff_ranks *ranks) {
    const training_job end = {0};
    for (int rank = 1; rank < ranks->cluster.world.size; rank++)
        ff_send(FF_TRAINING_CHANNEL, rank, &end, sizeof end);
}

static ff_error *send_share(const share *all, int rank) {
    const training_job *job = all->job;
    const ff_world *world = &all->ranks->cluster.world;
    ff_send(FF_TRAINING_CHANNEL, rank, job, sizeof *job);
    FF_TRY(take_report(rank));
    ff_send(FF_TRAINING_CHANNEL, rank, ff_trainer_state(all->trainer),
            ff_trainer_memory(&job->model));
    for (int r = first_replica(world, rank); r < job->replicas; r += world->size)
        ff_send(FF_TRAINING_CHANNEL, rank, all->rows[r],
                positions_of(job, r).count * sizeof(ff_position));
    return NULL;
}

static ff_error *receive_share(share *all, int rank) {
    const ff_world *world = &all->ranks->cluster.world;
    FF_TRY(take_report(rank));
    for (int r = first_replica(world, rank); r < all->job->replicas; r += world->size) {
        ff_receive(FF_TRAINING_CHANNEL, rank, &all->rmse[r], sizeof(double));
        ff_receive(FF_TRAINING_CHANNEL, rank, ff_trainer_state(all->ranks->replicas[r]),
                   ff_trainer_memory(&all->job->model));
    }
    return NULL;
}

/* Sends the other ranks their shares, and fetches their replicas. */
static ff_error *train_elsewhere(share *all) {
    const int helpers = (int)fmin(all->ranks->cluster.world.size - 1, all->job->replicas);
    ff_error *error = NULL;
    int started = 0;
    while (started < helpers && !error) {
        error = send_share(all, started + 1);
        if (!error) started++;
    }
    for (int rank = 1; rank <= started; rank++) {
        ff_error *failure = receive_share(all, rank);
        if (error)
            ff_error_free(failure);
        else
            error = failure;
    }
    return error;
}

static ff_error *train_everywhere(void *all, int thread) {
    return thread == 0 ? train_elsewhere(all) : train_share(all);
}

static ff_error *train_alone(ff_ranks *ranks, ff_trainer *trainer, const ff_positions *positions,
                             const ff_pass *pass, double *rmse) {
    ranks->cluster.taken_threads = (int)fmin(pass->threads, FF_PASS_THREADS);
    ff_error *error = ff_trainer_pass(trainer, positions->rows, positions->count, pass, rmse);
    ranks->cluster.taken_threads = 0;
    return error;
}

ff_error *ff_ranks_train(ff_ranks *ranks, ff_trainer *trainer, const ff_positions *positions,
                         const ff_pass *pass, int replicas, double *rmse) {
    if (replicas <= 1) return train_alone(ranks, trainer, positions, pass, rmse);
    const training_job job = {.replicas = replicas,
                              .positions = positions->count,
                              .pass = *pass,
                              .model = *ff_trainer_model(trainer)};
    share all = {.ranks = ranks, .job = &job, .trainer = trainer};
    for (int r = 0; r < replicas; r++) {
        all.rows[r] = positions->rows + positions_of(&job, r).first;
        if (!ranks->replicas[r]) FF_TRY(ff_trainer_new(&job.model, 0, &ranks->replicas[r]));
    }
    FF_TRY(ff_parallel(2, train_everywhere, &all));
    double squares = 0;
    for (int r = 0; r < replicas; r++) squares += all.rmse[r] * all.rmse[r];
    *rmse = sqrt(squares / replicas);
    return isfinite(*rmse) ? ff_replicas_merge(trainer, ranks->replicas, replicas, pass) : NULL;
}
