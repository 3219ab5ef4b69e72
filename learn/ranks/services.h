/* What a rank other than 0 does for `learn`, beside games. Private to learn/ranks/. */
#pragma once
#include "learn/ranks/ranks.h"

/* A process's part in a progress match. Set `ranks`, and leave the rest zero. */
typedef struct {
    ff_ranks *ranks;
    ff_duel_order order;
    uint64_t job_pairs;
    ff_tally tally;
} ff_duel_rank;

ff_jobs ff_duel_jobs(ff_duel_rank *rank);

/* Training runs beside the jobs, as a thread with a channel of its own. Its failures go to rank 0.
 */
void *ff_serve_training(void *ranks);
void ff_end_training_service(const ff_ranks *ranks);
