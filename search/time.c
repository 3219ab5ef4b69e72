#include "search/search.h"
#include <math.h>

enum { INSTANT_EMPTIES = 14 }; /* from here on, solving takes no time worth planning for */

double ff_search_time_for_move(double left, double increment, int empties) {
    const double usable = left - fmin(0.25 * left, 0.05 + 0.02 * left); /* the rest is for lag */
    const double moves = fmax((empties - INSTANT_EMPTIES) / 2.0, 0) + 2;
    return fmax(fmin(usable / moves + 0.9 * increment, 0.5 * usable), 1e-4);
}
