/* Timing each part of the pipeline, with an interval. */
#pragma once
#include "arena/stats/tally.h"
#include "base/progress.h"
#include "eval/weights.h"

typedef enum {
    FF_SPEED_PERFT,
    FF_SPEED_EVALUATION,
    FF_SPEED_SEARCH,
    FF_SPEED_SOLVER,
    FF_SPEED_SELFPLAY,
    FF_SPEED_SELFPLAY_PARALLEL,
    FF_SPEED_SELFPLAY_SCALING, /* the ratio of the two above */
    FF_SPEED_TRAINING,
    FF_SPEEDS
} ff_speed_kind;

enum { FF_MAX_BENCH_REPEATS = 100 };

typedef struct {
    bool wanted[FF_SPEEDS];
    int threads; /* for the work that is timed on several */
    int repeats;
    double seconds; /* roughly, of one sample */
} ff_bench_settings;

typedef struct {
    const char *name, *unit;
    int threads;
    double samples[FF_MAX_BENCH_REPEATS];
    ff_estimate mean;
} ff_speed;

/* Wants the speeds of a part, such as "selfplay". False if there is no such part. */
bool ff_bench_want(ff_bench_settings *settings, const char *part);
/* Fills in the speeds that are wanted. */
FF_CHECKED ff_error *ff_bench_run(const ff_weights *weights, const ff_bench_settings *settings,
                                  const ff_progress *progress, ff_speed speeds[FF_SPEEDS]);
