/* Fitting a trainer to a dataset of any size, within a memory budget. Each epoch reads the data
 * once more, so the time is linear in it. The result depends neither on the number of threads nor
 * on how often the fit was stopped and resumed. */
#pragma once
#include "train/feed.h"
#include "train/fit_checkpoint.h"

typedef struct {
    ff_feed_settings feed; /* its `memory` is the whole budget: the model's share comes out of it */
    int epochs;            /* the step falls to zero over this many */
    int patience;          /* stop after this many epochs without a lower validation error */
    double rate;           /* the first step, as in ff_pass */
    int threads;
    ff_fit_checkpoints *checkpoints;                        /* may be NULL; the caller closes it */
    double checkpoint_seconds;                              /* between them; a stop makes one too */
    void (*on_epoch)(void *context, const ff_epoch *epoch); /* may be NULL */
    void *context;
} ff_fit_settings;

typedef struct {
    ff_weights *weights; /* of the best epoch, for the caller to free */
    ff_epoch best;       /* number 0: no epoch beat the starting weights */
    /* In discs, on the validation games or, if there are none, on a sample of the data. */
    double start_rmse, rmse;
    bool diverged;              /* the training overflowed, which ended it */
    int epochs;                 /* how many were run */
    uint64_t positions;         /* trained on in each epoch */
    double earlier_cpu_seconds; /* of the processes that it was resumed from */
    bool interrupted;           /* asked to stop: the last epoch was cut short */
} ff_fit_result;

/* The memory budget follows this process's limits. */
ff_fit_settings ff_fit_defaults(void);
/* Refuses, with the size that would do, a budget or a machine that leaves this model no room for
 * positions. */
FF_CHECKED ff_error *ff_fit_check_memory(const ff_model *model, uint64_t budget);

/* Without validation games the last epoch counts as the best. A stop before the first step is an
 * error of the kind FF_INTERRUPTED. After an error, `result` owns nothing. */
FF_CHECKED ff_error *ff_fit(ff_trainer *trainer, const char *const *paths, int path_count,
                            const ff_fit_settings *settings, ff_fit_result *result);
