/* The jobs of base/jobs.h on all the processes that mpirun started, or in this one alone. Rank 0
 * leads: it chooses and counts the jobs, and alone writes files and prints. The others serve.
 *
 *     ff_cluster cluster;
 *     FF_TRY(ff_cluster_open(&cluster, threads));
 *     ff_error *error = ff_cluster_leads(&cluster)
 *                           ? do_the_command(&cluster) // calls ff_cluster_run, any number of times
 *                           : ff_cluster_serve(&cluster, kinds, FF_COUNT(kinds), progress);
 *     ff_cluster_close(&cluster);
 *
 * If a rank dies, MPI ends them all. What rank 0 has saved of the results is then all that is left.
 */
#pragma once
#include "base/jobs.h"
#include "base/ranks/transport.h"

typedef struct {
    ff_world world;
    int threads;                    /* of this process; at least 1 */
    int all_threads;                /* of all ranks; known to rank 0, as is `processors` */
    int own_processors, processors; /* that those threads can keep busy */
    double others_cpu;              /* processor seconds that the other ranks have reported */
    /* Threads of this process that other work has taken for now. Jobs use those that are left. */
    atomic_int taken_threads;

    bool spare;  /* its machine has more ranks than processors, so this one runs no jobs */
    bool broken; /* an exchange stopped half way, so MPI can only be abandoned */
} ff_cluster;

/* Call it once in a process. `threads` is for each rank; 0 is all that it may have. The ranks on a
 * machine share its processors, and get no more even if they ask. A process alone gets what it asks
 * for. */
FF_CHECKED ff_error *ff_cluster_open(ff_cluster *cluster, int threads);
/* On rank 0, it also ends the others' service. */
void ff_cluster_close(ff_cluster *cluster);
/* This process alone, even under mpirun. It need not be closed. */
ff_cluster ff_cluster_alone(int threads);

static inline bool ff_cluster_leads(const ff_cluster *cluster) {
    return cluster->world.rank == 0;
}

/* As ff_jobs_run, on the cluster's threads; with a NULL cluster, it is just that. Only rank 0 calls
 * it, on one thread at a time. A request to stop on any rank stops all. */
FF_CHECKED ff_error *ff_cluster_run(ff_cluster *cluster, const ff_jobs *jobs,
                                    const ff_progress *progress);

/* What the other ranks do, until rank 0 closes the cluster. For each ff_cluster_run they take the
 * one of `kinds` that has the same name, with the context that it has here. Its `share`, `open`,
 * `run`, `measure` and `close` are called, and the errors of `open` and `run` go to rank 0. Its
 * sizes, `threads_per_job` and `brief` are taken from rank 0. */
FF_CHECKED ff_error *ff_cluster_serve(ff_cluster *cluster, const ff_jobs *kinds, size_t count,
                                      const ff_progress *progress);

/* For a `share` callback, in which all ranks must make the same calls: copies rank 0's bytes to the
 * others. All run one program on one kind of machine, so structures travel as they are. */
static inline void ff_cluster_share(void *data, size_t bytes) {
    ff_broadcast(FF_JOBS_CHANNEL, data, bytes);
}
/* The same for an array of `bytes` that the others lack. There, it frees *data and allocates it
 * anew, or makes it NULL if there are no bytes. */
FF_CHECKED ff_error *ff_cluster_share_array(void **data, size_t bytes);
/* For a `share` callback: whether this is a rank that receives. */
static inline bool ff_cluster_receives(void) {
    return ff_transport_rank() != 0;
}
