#include "search/game_clock.h"
#include <math.h>

static const double least_seconds = 1e-4; /* 0 would mean no limit */

/* What is kept back for the controller's and the system's delays. */
static double reserve_for_lag(double left) {
    const double seconds = 0.05;
    const double share = 0.02;
    const double most_share = 0.25;
    return fmin(seconds + share * left, most_share * left);
}

/* The moves that need time. Once the game is solved the rest are nearly free, and each doubling of
 * the time solves one more empty. */
static double moves_to_plan_for(double left, int empties, const ff_search_parameters *tuned) {
    const double spare_moves = 2;
    const double solved = fmax(tuned->clock_solved + log2(left), 0);
    return fmax(empties - solved, 0) / 2 + spare_moves;
}

static ff_time_plan plan_main_time(double left, double increment, int empties,
                                   const ff_search_parameters *tuned) {
    const double increment_share = 0.9;
    const double usable = left - reserve_for_lag(left);
    const double aim =
        usable / moves_to_plan_for(left, empties, tuned) + increment_share * increment;
    const double most = fmin(aim * tuned->clock_most / 100, usable / 2);
    return (ff_time_plan){.aim = fmin(aim, most), .most = most};
}

ff_time_plan ff_game_clock_plan(const ff_game_clock *clock, int empties,
                                const ff_search_parameters *parameters) {
    const double overtime_share = 0.8;
    const double left = fmax(clock->left > 0 ? clock->left : clock->grace, least_seconds);
    /* Overtime that is not used is lost, so a move in it has no aim. */
    if (clock->moves)
        return (ff_time_plan){.most = fmax(overtime_share * left / clock->moves, least_seconds)};
    ff_time_plan plan = plan_main_time(left, clock->increment, empties, parameters);
    if (clock->period_moves) {
        const double overtime = overtime_share * clock->period / clock->period_moves;
        plan.aim += overtime;
        plan.most += overtime;
    }
    plan.most = fmax(plan.most, least_seconds);
    return plan;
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
