/* What is recorded of each finished round: one JSON object a line in a run's metrics.jsonl.
 *
 *     round                     from 1
 *     games, positions          in the run so far
 *     seconds, cpu_seconds      in the run so far, across resumes and ranks
 *     loss                      RMSE in discs over the training pass
 *     error_by_phase            [6] MAE in discs on the round's games before training on them;
 *                               phase i is plies 10i to 10i + 9, and null where there were none
 *     elo, elo_low, elo_high    against the run's first weights, 95%; only in checked rounds
 *     check_pairs               the size of that check
 *     games_per_second          of self-play in this round, by the wall clock
 *     positions_per_second      of training in this round, by the wall clock
 *     time                      this round's seconds: {selfplay, train, check, other}
 *     plan                      {games, depth, exact, window, ...}: see learn/settings/plan.h
 *     data_hash, weights_hash   16 hexadecimal digits each
 *     snapshot                  true if the weights were kept as weights/round-NNNNNN.h5
 *     ends_budget               in the last round of a run by minutes: that budget, in seconds
 *
 * The run's settings are the object "settings" in run.json, each value a string. */
#pragma once
#include "base/json/json.h"
#include "learn/schedule.h"
#include <jansson.h>

enum { FF_ERROR_PHASES = 6 };

typedef struct {
    int round, check_pairs; /* no pairs: not checked */
    uint64_t games, positions, data_hash, weights_hash;
    double seconds, cpu_seconds, loss;
    double error_by_phase[FF_ERROR_PHASES]; /* NaN where there were no positions */
    double elo, elo_low, elo_high;
    double games_per_second, positions_per_second;
    struct {
        double selfplay, train, check, other;
    } time;
    ff_round_plan plan;
    bool snapshot;
    double ends_budget;
} ff_round_metrics;

/* NULL without memory. */
json_t *ff_metrics_to_json(const ff_round_metrics *metrics);
/* Ignores keys that it does not know. */
FF_CHECKED ff_error *ff_metrics_from_json(json_t *object, ff_round_metrics *out);
