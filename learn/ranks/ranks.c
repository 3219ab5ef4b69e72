#include "base/threads.h"
#include "learn/ranks/protocol.h"
#include "learn/settings/kernel.h"
#include <sched.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int threads, processors;
    char kernel[FF_KERNEL_NAME_SIZE];
} introduction;

/* A launcher that pins a rank gives it processors of its own. Otherwise a machine's ranks share. */
static int share_of_processors(const ff_world *world) {
    cpu_set_t allowed;
    const bool pinned = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                        CPU_COUNT(&allowed) < sysconf(_SC_NPROCESSORS_ONLN);
    const int sharers = pinned ? 1 : world->on_machine.size;
    return (ff_cpu_count() + sharers - 1) / sharers;
}

ff_error *ff_ranks_open(ff_ranks *ranks, int threads) {
    *ranks = (ff_ranks){.threads = threads};
    FF_TRY(ff_transport_open(&ranks->world));
    const int share = share_of_processors(&ranks->world);
    if (!threads) ranks->threads = share < FF_MAX_THREADS ? share : FF_MAX_THREADS;
    ranks->own_processors = ranks->threads < share ? ranks->threads : share;
    ranks->all_threads = ranks->threads;
    ranks->processors = ranks->own_processors;
    introduction other = {.threads = ranks->threads, .processors = ranks->own_processors};
    snprintf(other.kernel, sizeof other.kernel, "%s", ff_trainer_blas());
    if (ranks->world.rank) {
        ff_send(FF_JOBS_CHANNEL, 0, &other, sizeof other);
        return NULL;
    }
    for (int rank = 1; rank < ranks->world.size; rank++) {
        ff_receive(FF_JOBS_CHANNEL, rank, &other, sizeof other);
        ranks->all_threads += other.threads;
        ranks->processors += other.processors;
        ranks->kernels_differ |= !ff_kernels_agree(other.kernel, ff_trainer_blas());
    }
    return NULL;
}

void ff_ranks_alone(ff_ranks *ranks, int threads) {
    const ff_cluster alone = ff_cluster_alone(threads);
    *ranks = (ff_ranks){.world = alone.world,
                        .threads = alone.threads,
                        .all_threads = alone.threads,
                        .own_processors = alone.processors,
                        .processors = alone.processors};
}

void ff_ranks_close(ff_ranks *ranks) {
    if (ranks->broken) return;
    for (int i = 0; i < FF_MAX_REPLICAS; i++) ff_trainer_free(ranks->replicas[i]);
    if (ranks->world.size == 1) return;
    if (ranks->world.rank == 0) {
        ff_end_training_service(ranks);
        ff_broadcast(FF_JOBS_CHANNEL, &(ff_games_job){.kind = FF_QUIT_JOB}, sizeof(ff_games_job));
    }
    ff_transport_close(&ranks->world);
}

ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress) {
    pthread_t trainer;
    ff_error *error =
        pthread_create(&trainer, NULL, ff_serve_training, ranks) == 0
            ? ff_serve_games(ranks, progress)
            : FF_FAIL("cannot start a thread; raise the limit on processes or memory");
    ranks->broken = error != NULL;
    if (!error) pthread_join(trainer, NULL);
    return error;
}

int ff_ranks_free_threads(const ff_ranks *ranks) {
    while (true) {
        const int left = ranks->threads - ranks->training_threads;
        if (left > 0) return left;
        ff_nap();
    }
}

typedef struct {
    ff_model model;
    ff_scoring scoring;
    int calibration_count;
    float calibration[FF_MAX_CALIBRATION];
} outline;

/* Both ends make the same calls, so the two cannot disagree on what travels. */
static void broadcast_tensors(const ff_weights *weights) {
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        ff_broadcast(FF_JOBS_CHANNEL, tensor->data, ff_tensor_bytes(tensor));
    }
}

void ff_send_weights(const ff_weights *weights) {
    outline head = {.model = weights->model,
                    .scoring = weights->scoring,
                    .calibration_count = weights->calibration_count};
    memcpy(head.calibration, weights->calibration, sizeof head.calibration);
    ff_broadcast(FF_JOBS_CHANNEL, &head, sizeof head);
    broadcast_tensors(weights);
}

ff_error *ff_receive_weights(ff_weights **weights) {
    outline head = {0};
    ff_broadcast(FF_JOBS_CHANNEL, &head, sizeof head);
    if (!*weights || !ff_model_equal(&head.model, &(*weights)->model)) {
        ff_weights_free(*weights);
        *weights = NULL;
        FF_TRY(ff_weights_new(&head.model, weights));
    }
    (*weights)->scoring = head.scoring;
    (*weights)->calibration_count = head.calibration_count;
    memcpy((*weights)->calibration, head.calibration, sizeof head.calibration);
    broadcast_tensors(*weights);
    ff_weights_prepare(*weights);
    return NULL;
}
