/* Self-play and duels over all the processes that mpirun started, or in this one alone. Rank 0
 * leads and alone touches the disk; the others serve. The results do not depend on the ranks. */
#pragma once
#include "arena/duel.h"
#include "learn/link.h"
#include "selfplay/selfplay.h"

typedef struct {
    ff_link link;
    int threads;       /* of this process */
    int all_threads;   /* of all ranks */
    int processors;    /* that those threads can keep busy */
    double others_cpu; /* processor seconds that the other ranks have reported */
    uint64_t sent[2];  /* hashes of the weights that they hold */
    bool broken;       /* an exchange stopped half way, so the job can only be abandoned */
} ff_ranks;

/* With `threads` 0, the ranks on a machine share its processors. */
FF_CHECKED ff_error *ff_ranks_open(ff_ranks *ranks, int threads);
/* On rank 0, it also ends the others' service. */
void ff_ranks_close(ff_ranks *ranks);
/* What every rank but 0 does. Of `progress`, only `stop` is used. */
FF_CHECKED ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress);

/* As ff_selfplay and ff_duel. */
FF_CHECKED ff_error *ff_ranks_selfplay(ff_ranks *ranks, const ff_weights *weights,
                                       const ff_selfplay_settings *settings, uint64_t first,
                                       uint64_t count, const ff_progress *progress,
                                       ff_positions *out);
FF_CHECKED ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_weights *a, const ff_weights *b,
                                   const ff_duel_settings *settings, const ff_progress *progress,
                                   ff_tally *out);
