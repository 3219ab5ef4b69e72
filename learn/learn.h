/* The loop: play, store, train, check, repeat. A folder that already holds the run is resumed. */
#pragma once
#include "learn/metrics.h"
#include "learn/ranks.h"
#include "learn/settings.h"

typedef struct {
    const char *folder;
    const ff_settings *settings; /* only those that were asked for */
    ff_ranks *ranks;             /* open, and this is rank 0 */
    const ff_progress *progress; /* gets a line of figures at each check; may be NULL */
    /* Draws the run's folder as a page, whenever that is due. */
    ff_error *(*draw)(const char *folder, const ff_weights *weights);
} ff_learn_request;

typedef struct {
    ff_round_metrics last;
    char best[FF_PATH_MAX];
    bool already_finished;
} ff_learn_result;

/* When asked to stop, it saves and fails with FF_INTERRUPTED. */
FF_CHECKED ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result);
