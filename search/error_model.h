/* How far a deep search's score strays from a shallow one's: what ProbCut needs to know. */
#pragma once
#include "eval/weights.h"
#include <math.h>

enum { FF_PROBCUT_PHASES = 8, FF_PHASE_EMPTIES = 8 };

/* Standard deviations in discs. Stored in a weights file as a version, then these in order. */
typedef struct {
    float final;                    /* of the static score about the result, near the end */
    float phase[FF_PROBCUT_PHASES]; /* of an unlimited search about the static score */
} ff_error_model;

/* The weights' own model, or a typical one if they have none that is sound. */
ff_error_model ff_error_model_of(const ff_weights *weights);
void ff_error_model_store(const ff_error_model *model, ff_weights *weights);

static inline int ff_error_phase(int empties) {
    return empties < 64 ? empties / FF_PHASE_EMPTIES : FF_PROBCUT_PHASES - 1;
}

/* The part of a phase's variance that appears between two depths. */
static inline float ff_error_share(int shallow, int deep) {
    const float settling = 5; /* the depth by which half of it has appeared */
    return settling / (settling + (float)shallow) - settling / (settling + (float)deep);
}

/* The standard deviation in discs. A `deep` of all the empties means the final result. */
static inline float ff_error_between(const ff_error_model *model, int empties, int shallow,
                                     int deep) {
    if (deep == empties) return model->final * (1 - 0.8F * (float)shallow / (float)empties);
    return model->phase[ff_error_phase(empties)] * sqrtf(ff_error_share(shallow, deep));
}
