/* Self-play into a folder of shards, which processes that never talk to each other can share.
 * Shard k holds games k * shard_games onwards and belongs to part k modulo `parts`, so the shards
 * of all parts together are those that one process would write. */
#pragma once
#include "base/destination.h"
#include "selfplay/selfplay.h"

enum { FF_DEFAULT_SHARD_GAMES = 4096, FF_MAX_SHARD_GAMES = 100000 };
#define FF_MAX_SELFPLAY_GAMES 999999999999 /* a shard's name has twelve digits */

typedef struct {
    const char *folder;
    uint64_t games;       /* of all parts together; from 1 to FF_MAX_SELFPLAY_GAMES */
    uint64_t shard_games; /* from 1 to FF_MAX_SHARD_GAMES */
    uint64_t part, parts; /* part < parts */
    ff_selfplay_settings play;
    const ff_weights *weights;
    /* If set, it plays, and `weights` only guide the random moves. Not on several ranks. */
    const ff_outside_engine *engine;
    int threads;
    ff_selfplay_rank *rank; /* if set, its cluster plays in place of `threads` */
    ff_overwrite overwrite;
} ff_shards_order;

/* The usual settings, for one process on all processors. Set `folder`, `games` and `weights`. */
ff_shards_order ff_shards_order_defaults(void);

typedef struct {
    uint64_t shards, games, positions; /* that this part now has in the folder */
    uint64_t kept_shards;              /* of those, the ones found finished */
} ff_shards_result;

/* Makes the part's shards that are missing, damaged or short of games, and keeps the rest. Refuses
 * a folder whose shards were made with other weights or settings, or where another file has the
 * name of one. A stop fails with FF_INTERRUPTED, and loses only the shard in the making. */
FF_CHECKED ff_error *ff_selfplay_to_shards(const ff_shards_order *order,
                                           const ff_progress *progress, ff_shards_result *result);
