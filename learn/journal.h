/* metrics.jsonl, the list of a run's finished rounds. A round is finished once its line is whole:
 * its shard is on disk by then, and all else can be made again from the plans and the shards. */
#pragma once
#include "base/file.h"
#include "learn/metrics.h"

typedef struct {
    char path[FF_PATH_MAX];
    ff_round_metrics *rounds; /* [count + 1]: by number, and round 0 is all zero */
    int count, capacity;
    size_t size; /* of the whole lines */
} ff_journal;

/* A missing file is an empty list, and a last line that a crash cut short is ignored. Writes
 * nothing. Close the journal even after an error. */
FF_CHECKED ff_error *ff_journal_open(ff_journal *journal, const char *path);
void ff_journal_close(ff_journal *journal);
/* The line survives the process at once, and a power cut after ff_journal_sync. */
FF_CHECKED ff_error *ff_journal_append(ff_journal *journal, const ff_round_metrics *round);
FF_CHECKED ff_error *ff_journal_sync(const ff_journal *journal);
/* Replaces the file, atomically, after `rounds` has been changed. */
FF_CHECKED ff_error *ff_journal_rewrite(ff_journal *journal);

static inline const ff_round_metrics *ff_journal_last(const ff_journal *journal) {
    return &journal->rounds[journal->count];
}
