/* How large a round and its window may be within a run's memory and disk. The limits depend on the
 * settings alone, never on the machine, since they shape the weights. */
#pragma once
#include "learn/journal.h"
#include "learn/settings.h"

typedef struct {
    uint64_t memory, disk;  /* bytes that are left for positions */
    uint64_t disk_headroom; /* for the files that are written before the old ones go */
} ff_limits;

/* Fails, naming a size that would do, if the model leaves too little room. */
FF_CHECKED ff_error *ff_limits_find(const ff_settings *settings, const ff_model *model,
                                    uint64_t state_bytes, const ff_weights *init, ff_limits *out);
/* Shrinks the games and the window of the next round as far as needed. */
void ff_limits_fit(const ff_limits *limits, const ff_journal *journal, ff_round_plan *plan);
/* An upper bound on the size of these rounds' shards. */
uint64_t ff_shard_bytes(int rounds, uint64_t positions);
/* Whether the shards that a checkpoint needs take so much room that another must free them. */
bool ff_limits_need_checkpoint(const ff_limits *limits, const ff_journal *journal, int checkpoint);
