/* How large a round may be within a run's memory and disk. That depends on the settings alone,
 * never on the machine, since it shapes the weights. */
#pragma once
#include "learn/folder/history.h"
#include "learn/folder/manifest.h"

typedef struct {
    uint64_t memory, disk;  /* bytes that are left for positions */
    uint64_t disk_headroom; /* for the files that are written before the old ones go */
    uint64_t trainer_bytes;
} ff_capacity;

/* Allocates nothing. If the model leaves too little room, it fails with the sizes that will do.
 * `init` may be NULL. */
FF_CHECKED ff_error *ff_capacity_find(const ff_manifest *manifest, const ff_weights *init,
                                      ff_capacity *out);
/* Shrinks the next round's plan as far as needed. */
void ff_capacity_fit(const ff_capacity *capacity, ff_round_plan *plan);
/* An upper bound on the size of these rounds' shards. */
uint64_t ff_shard_bytes(int rounds, uint64_t positions);
/* Whether the shards since a checkpoint take so much room that some might be pruned before the
 * next, and so be lost to a kill. */
bool ff_capacity_needs_checkpoint(const ff_capacity *capacity, const ff_history *history,
                                  int checkpoint);
