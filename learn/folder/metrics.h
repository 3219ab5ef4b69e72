/* What is recorded of each finished round: one JSON object a line in a run's metrics.jsonl.
 * docs/format-run.md gives the keys. */
#pragma once
#include "arena/stats/tally.h"
#include "base/json/json.h"
#include "learn/schedule.h"
#include "train/assess.h"

/* The shipped evaluator that every run, of every version, measures itself against. */
#define FF_REFERENCE_NAME "0.1.0"

typedef struct {
    int pairs; /* 0 if it was not measured */
    ff_estimate elo;
} ff_measured_elo;

typedef struct {
    int round;
    ff_round_plan plan;
    uint64_t games, positions;   /* in the run so far */
    double seconds, cpu_seconds; /* likewise, across resumes and ranks */
    uint64_t data_hash, weights_hash;
    double loss;
    double error_by_phase[FF_PHASES]; /* on new games; NaN where there were no positions */
    ff_measured_elo over_reference, over_start;
    double games_per_second, positions_per_second;
    struct {
        double selfplay, train, check, other;
    } time;
    bool snapshot;      /* the weights are kept, and later progress matches play them */
    int best_round;     /* whose weights belong in best.h5; 0 is the start */
    double ends_budget; /* in the last round of a run by minutes: that budget, in seconds */
} ff_round_metrics;

/* NULL without memory. */
json_t *ff_metrics_to_json(const ff_round_metrics *metrics);
/* Ignores keys that it does not know. */
FF_CHECKED ff_error *ff_metrics_from_json(json_t *object, ff_round_metrics *out);
