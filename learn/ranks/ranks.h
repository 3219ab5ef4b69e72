/* The work of `learn` on a cluster (base/ranks/cluster.h): games, progress matches and training.
 * The results do not depend on the ranks.
 *
 * One thread may train while another plays. The games then take the threads that are left. */
#pragma once
#include "arena/duel.h"
#include "selfplay/selfplay.h"
#include "train/replicas.h"

enum {
    FF_PASS_THREADS = 15,  /* the most that one pass of training can use */
    FF_REPLICA_THREADS = 8 /* fewer wait less for each other */
};

/* Once open, it must not be moved. */
typedef struct {
    ff_cluster cluster;
    bool kernels_differ;      /* of OpenBLAS, so the replicas' results depend on the ranks */
    ff_selfplay_rank games;   /* for ff_selfplay_on */
    ff_held_weights opponent; /* of the last progress match */
    ff_trainer *replicas[FF_MAX_REPLICAS];
} ff_ranks;

/* As the functions of ff_cluster that have these names. */
FF_CHECKED ff_error *ff_ranks_open(ff_ranks *ranks, int threads);
void ff_ranks_alone(ff_ranks *ranks, int threads);
void ff_ranks_close(ff_ranks *ranks);
FF_CHECKED ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress);

typedef struct {
    const ff_weights *player, *opponent;
    ff_duel_settings settings;
} ff_duel_order;

/* As ff_duel and ff_trainer_pass. With `replicas` above 1, the positions are cut into so many parts
 * for train/replicas.h. */
FF_CHECKED ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_duel_order *order,
                                   const ff_progress *progress, ff_tally *out);
FF_CHECKED ff_error *ff_ranks_train(ff_ranks *ranks, ff_trainer *trainer,
                                    const ff_positions *positions, const ff_pass *pass,
                                    int replicas, double *rmse);
