/* What ProbCut expects of a node, by its phase and depth. It follows from the error model and the
 * parameters alone, and takes too many roots and divisions to work out at each node. */
#pragma once
#include "search/error_model.h"
#include "search/parameters.h"

/* Drifts are in score units, and deviations in discs. */
typedef struct {
    int16_t static_drift, probe_drift;
    int probe_depth; /* of the search that predicts this one; 0 if there is only the static score */
    float static_deviation; /* with the parameters' allowance for it */
    float probe_deviation;
} ff_outlook;

typedef struct {
    ff_outlook midgame[FF_PROBCUT_PHASES][FF_SQUARES]; /* by depth */
    ff_outlook to_end[FF_SQUARES + 1];                 /* by empties */
} ff_outlooks;

void ff_outlooks_fill(ff_outlooks *outlooks, const ff_error_model *errors,
                      const ff_search_parameters *parameters);

/* `depth` is from 1 to the empties. */
static inline const ff_outlook *ff_outlook_of(const ff_outlooks *outlooks, int empties, int depth) {
    return depth == empties ? &outlooks->to_end[empties]
                            : &outlooks->midgame[ff_error_phase(empties)][depth];
}
