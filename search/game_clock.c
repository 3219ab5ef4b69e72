#include "search/game_clock.h"
#include "search/search.h"
#include <math.h>

enum { INSTANT_EMPTIES = 14 }; /* from here on, solving takes no time worth planning for */

double ff_search_time_for_move(double left, double increment, int empties) {
    const double usable = left - fmin(0.25 * left, 0.05 + 0.02 * left); /* the rest is for lag */
    const double moves = fmax((empties - INSTANT_EMPTIES) / 2.0, 0) + 2;
    return fmax(fmin(usable / moves + 0.9 * increment, 0.5 * usable), 1e-4);
}

static const double least_seconds = 0.0001, overtime_share = 0.8;

double ff_game_clock_budget(const ff_game_clock *clock, int empties) {
    if (!clock->running) return 0;
    const double left = clock->left > 0 ? clock->left : clock->grace;
    if (clock->moves) return fmax(overtime_share * left / clock->moves, least_seconds);
    double seconds = ff_search_time_for_move(left, clock->increment, empties);
    if (clock->period_moves) seconds += overtime_share * clock->period / clock->period_moves;
    return fmax(seconds, least_seconds);
}

void ff_game_clock_charge(ff_game_clock *clock, double seconds) {
    clock->left += clock->increment - seconds;
    if (clock->left <= 0) {
        clock->left += clock->grace;
        clock->grace = 0;
    }
    if (!clock->moves && clock->left < 0 && clock->period_moves) {
        clock->left += clock->period;
        clock->moves = clock->period_moves;
    }
    if (clock->moves && --clock->moves == 0 && clock->period_moves) {
        clock->left = clock->period;
        clock->moves = clock->period_moves;
    }
}
