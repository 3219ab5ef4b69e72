#include "base/memory.h"
#include "base/threads.h"
#include "learn/ranks/services.h"
#include "learn/settings/kernel.h"

static void compare_kernels(ff_ranks *ranks) {
    char kernel[FF_KERNEL_NAME_SIZE] = "";
    snprintf(kernel, sizeof kernel, "%s", ff_trainer_blas());
    if (!ff_cluster_leads(&ranks->cluster)) {
        ff_send(FF_TRAINING_CHANNEL, 0, kernel, sizeof kernel);
        return;
    }
    for (int rank = 1; rank < ranks->cluster.world.size; rank++) {
        ff_receive(FF_TRAINING_CHANNEL, rank, kernel, sizeof kernel);
        ranks->kernels_differ |= !ff_kernels_agree(kernel, ff_trainer_blas());
    }
}

void ff_ranks_alone(ff_ranks *ranks, int threads) {
    *ranks = (ff_ranks){.cluster = ff_cluster_alone(threads), .games.cluster = &ranks->cluster};
}

ff_error *ff_ranks_open(ff_ranks *ranks, int threads) {
    ff_ranks_alone(ranks, threads);
    FF_TRY(ff_cluster_open(&ranks->cluster, threads));
    compare_kernels(ranks);
    return NULL;
}

void ff_ranks_close(ff_ranks *ranks) {
    if (ranks->cluster.broken) return; /* the thread that serves training may still be running */
    for (int i = 0; i < FF_MAX_REPLICAS; i++) ff_trainer_free(ranks->replicas[i]);
    ff_selfplay_rank_clear(&ranks->games);
    ff_weights_free(ranks->opponent.weights);
    if (ff_cluster_leads(&ranks->cluster)) ff_end_training_service(ranks);
    ff_cluster_close(&ranks->cluster);
}

ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress) {
    pthread_t trainer;
    if (ff_thread_start(&trainer, ff_serve_training, ranks) != 0) {
        ranks->cluster.broken = true;
        return FF_FAIL("cannot start a thread; raise the limit on processes or memory");
    }
    ff_duel_rank duels = {.ranks = ranks};
    const ff_jobs kinds[] = {ff_selfplay_jobs(&ranks->games), ff_duel_jobs(&duels)};
    FF_TRY(ff_cluster_serve(&ranks->cluster, kinds, FF_COUNT(kinds), progress));
    pthread_join(trainer, NULL);
    return NULL;
}
