#include "search/calibrate.h"

ff_error *ff_search_calibrate(ff_weights *weights, int effort, int threads) {
    (void)effort, (void)threads;
    weights->calibration_count = 0; /* the search does not prune yet */
    return NULL;
}
