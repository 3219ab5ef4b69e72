/* Games and training over all the processes that mpirun started, or in this one alone. Rank 0
 * leads and alone touches the disk; the others serve. The results do not depend on the ranks.
 *
 * One thread may train while another plays. The games then take the threads that are left. */
#pragma once
#include "arena/duel.h"
#include "base/ranks/transport.h"
#include "selfplay/selfplay.h"
#include "train/replicas.h"

enum {
    FF_PASS_THREADS = 15,   /* the most that one pass of training can use */
    FF_REPLICA_THREADS = 8, /* fewer wait less for each other */
    FF_HELD_WEIGHTS = 3     /* by a serving rank: the latest, a snapshot and the reference */
};

typedef struct {
    ff_world world;
    int threads, all_threads;       /* of this process, and of all ranks */
    int own_processors, processors; /* that those threads can keep busy */
    bool kernels_differ;            /* of OpenBLAS, so the replicas' results depend on the ranks */
    double others_cpu;              /* processor seconds that the other ranks have reported */

    atomic_int training_threads;
    ff_trainer *replicas[FF_MAX_REPLICAS];
    /* Hashes of what the other ranks hold. */
    uint64_t sent_weights[FF_HELD_WEIGHTS], sent_openings;
    int last_opponent; /* its place among those weights */
    bool broken;       /* an exchange stopped half way, so the job can only be abandoned */
} ff_ranks;

/* With `threads` 0, the ranks on a machine share its processors. */
FF_CHECKED ff_error *ff_ranks_open(ff_ranks *ranks, int threads);
/* This process alone, even under mpirun. Close it likewise. */
void ff_ranks_alone(ff_ranks *ranks, int threads);
/* On rank 0, it also ends the others' service. */
void ff_ranks_close(ff_ranks *ranks);
/* What every rank but 0 does. Of `progress`, only `stop` is used. */
FF_CHECKED ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress);

typedef struct {
    uint64_t first, count;
} ff_span;

typedef struct {
    const ff_weights *weights;
    ff_selfplay_settings settings;
    ff_span games;
    bool beside_training;
} ff_games_order;

typedef struct {
    const ff_weights *player, *opponent;
    ff_duel_settings settings;
} ff_duel_order;

/* As ff_selfplay, ff_duel and ff_trainer_pass. With `replicas` above 1, the positions are cut into
 * so many parts for train/replicas.h. */
FF_CHECKED ff_error *ff_ranks_selfplay(ff_ranks *ranks, const ff_games_order *order,
                                       const ff_progress *progress, ff_positions *out);
FF_CHECKED ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_duel_order *order,
                                   const ff_progress *progress, ff_tally *out);
FF_CHECKED ff_error *ff_ranks_train(ff_ranks *ranks, ff_trainer *trainer,
                                    const ff_positions *positions, const ff_pass *pass,
                                    int replicas, double *rmse);
