/* What each feature of some weights is worth: how much worse they score and play when they are
 * blind to it (measure/blind.h). Nothing is retrained. The results do not depend on the threads. */
#pragma once
#include "arena/stats/tally.h"
#include "datasets/dataset.h"
#include "eval/weights.h"

typedef struct {
    uint64_t positions; /* at most so many of the data are used, as a random choice of games */
    uint64_t seed;      /* of that choice */
    uint64_t pairs;     /* of games, for each feature; 0 plays none */
    int depth;          /* of their searches */
    bool reversi;
    int threads;
} ff_ablation_settings;

typedef struct {
    const ff_feature *feature; /* of the weights */
    ff_estimate rmse_rise;     /* in discs */
    ff_estimate elo;           /* of the whole weights against the blind ones */
} ff_feature_worth;

typedef struct {
    uint64_t positions; /* that were used */
    double rmse;        /* of the whole weights */
    int count;
    ff_feature_worth features[FF_MAX_FEATURES]; /* all but the bias, in the model's order */
} ff_ablation;

/* Reads the dataset to its end. */
FF_CHECKED ff_error *ff_ablate(const ff_weights *weights, ff_dataset *dataset,
                               const ff_ablation_settings *settings, const ff_progress *progress,
                               ff_ablation *result);
