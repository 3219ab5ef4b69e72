/* The source that gives a run's own rounds again, from their shards. */
#pragma once
#include "learn/folder/record.h"
#include "learn/loop.h"

/* Replaces `out` by a round's positions. Fails unless they are the ones that the run recorded. */
FF_CHECKED ff_error *ff_stored_round_read(const ff_run_record *record, int round,
                                          ff_positions *out);

typedef struct {
    const ff_run_record *record;
    const bool *whole;   /* by round: its shard can be read */
    ff_source otherwise; /* for the other rounds */
} ff_stored_rounds;

ff_source ff_stored_source(ff_stored_rounds *rounds);
