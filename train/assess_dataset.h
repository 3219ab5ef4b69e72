/* Assessing weights against all the labels of a dataset, in bounded memory. */
#pragma once
#include "datasets/dataset.h"
#include "train/assess.h"

typedef struct {
    int depth;               /* of the search that scores each position; 0 is the static score */
    bool all_labels;         /* otherwise only the exact ones count */
    const ff_scorer *scorer; /* if set, it gives the scores, and the weights are NULL */
    int threads;
} ff_assess_settings;

/* Reads the dataset to its end. Having no label to measure against is an error. */
FF_CHECKED ff_error *ff_assess_dataset(const ff_weights *weights, ff_dataset *dataset,
                                       const ff_assess_settings *settings,
                                       const ff_progress *progress, ff_assessment *total);
