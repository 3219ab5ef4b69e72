/* A run: play, store, train, measure, repeat. A folder that already holds the run is resumed. */
#pragma once
#include "learn/folder/saver.h"
#include "learn/ranks/ranks.h"

typedef struct {
    const char *folder;
    const ff_settings *settings;  /* only those that were asked for */
    ff_opening_file opening_file; /* how to read the openings that they name */
    ff_ranks *ranks;              /* open, and this is rank 0 */
    const ff_progress *progress;  /* gets a line of figures after each progress match */
    ff_run_drawer *draw;
} ff_learn_request;

typedef struct {
    ff_round_metrics last, best; /* round 0 is the start */
    ff_path last_path, best_path;
    bool from_init;
    bool beat_start; /* games have shown that the best weights are stronger than the start */
    bool already_finished;
} ff_learn_result;

/* When asked to stop, it saves and fails with FF_INTERRUPTED. */
FF_CHECKED ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result);
