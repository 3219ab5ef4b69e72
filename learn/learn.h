/* A run: play, store, train, measure, repeat. A folder that already holds the run is resumed. */
#pragma once
#include "learn/folder/saver.h"
#include "learn/ranks/ranks.h"

typedef struct {
    const char *folder;
    const ff_settings *settings;  /* only those that were asked for */
    ff_opening_file opening_file; /* how to read the openings that they name */
    bool force;                   /* replaces a best.h5 or last.h5 that is not the run's */
    ff_ranks *ranks;              /* open, and this is rank 0; NULL for this process alone */
    const ff_progress *progress;  /* gets a line of figures after each progress match */
    ff_run_drawer *draw;          /* NULL for no report */
} ff_learn_request;

typedef struct {
    ff_round_metrics last, best; /* round 0 is the start */
    ff_path last_path, best_path;
    bool from_init;
    bool disk_is_full; /* some games were not stored, for lack of --disk */
    bool beat_start;   /* games have shown that the best weights are stronger than the start */
    bool already_finished;
} ff_learn_result;

/* When asked to stop, it saves and fails with FF_INTERRUPTED.
 *
 * It prints nothing and keeps no state, and counts only its own threads' processor time. So without
 * ranks, as many threads as ff_blas_threads allows may each make a run at once. */
FF_CHECKED ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result);
