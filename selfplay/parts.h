/* Self-play into a folder of shards, shared among processes that never talk to each other.
 * Shard k holds games k * shard_games onwards and belongs to part k modulo `parts`, so the shards
 * of all parts together are those that one process would write. */
#pragma once
#include "selfplay/outside_games.h"

typedef struct {
    const char *folder;
    uint64_t games; /* of all parts together */
    uint64_t shard_games;
    uint64_t part, parts; /* part < parts */
    ff_selfplay_settings play;
    const ff_outside_engine *engine; /* if set, it plays in place of the weights */
    int threads;
} ff_part;

typedef struct {
    uint64_t shards, games, positions; /* that this part now has in the folder */
    uint64_t kept_shards;              /* of those, the ones found finished */
} ff_part_result;

/* Makes the part's shards that are missing, damaged or short of games, and keeps the rest. Refuses
 * a folder whose shards were made with other weights or settings. A stop loses only the shard in
 * the making. */
FF_CHECKED ff_error *ff_part_play(const ff_weights *weights, const ff_part *part,
                                  const ff_progress *progress, ff_part_result *result);
