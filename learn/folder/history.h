/* A run's rounds, and metrics.jsonl, which lists them. A round is finished once its line is whole.
 * Its shard, if it has one, is on disk by then. */
#pragma once
#include "base/journal.h"
#include "learn/folder/metrics.h"

typedef struct {
    ff_round_metrics *rounds; /* [count + 1]: by number, and round 0 is all zero */
    int count, capacity;
    ff_journal_file file;
} ff_history;

/* A missing file is an empty list. Writes nothing. Free the history even after an error. */
FF_CHECKED ff_error *ff_history_read(ff_history *history, const char *path);
void ff_history_free(ff_history *history);
/* Adds a round in memory. */
FF_CHECKED ff_error *ff_history_add(ff_history *history, const ff_round_metrics *round);
/* Writes the lines that the file lacks. */
FF_CHECKED ff_error *ff_history_write(ff_history *history);
/* Replaces the file, atomically, after `rounds` has been changed. */
FF_CHECKED ff_error *ff_history_rewrite(ff_history *history);
/* The newest round that is a snapshot, or 0. */
int ff_history_snapshot(const ff_history *history);

static inline const ff_round_metrics *ff_history_last(const ff_history *history) {
    return &history->rounds[history->count];
}
