/* The choices below were made by games at equal processor time: see docs/benchmarks.md. */
#include "learn/schedule.h"
#include <math.h>

const char *ff_schedule_model(double budget) {
    (void)budget;
    return "network";
}

static double within(double low, double value, double high) {
    return fmax(low, fmin(value, high));
}

/* Falls to almost nothing, which averages out the labels' noise. Longer runs start lower. */
static double rate_at(const ff_run_state *state, double spent) {
    const double peak = within(0.2, pow(200 / state->budget, 0.25), 1);
    return (state->warm ? 0.5 : 1) * peak * within(0.01, 1 - spent, 1);
}

/* Labels lean on the weights that made them, so fresh games beat replayed ones, and short rounds
 * beat long ones. Rounds grow only so that their fixed costs stay small. */
static uint64_t round_size(const ff_run_state *state) {
    const double largest = within(3000, 250 * sqrt(state->budget), 200000);
    return (uint64_t)fmin(largest, 1000 + (double)state->games_played / 32);
}

/* As the weights improve, more games are worth less, and better labels more. */
static ff_selfplay_settings way_of_playing(const ff_run_state *state) {
    ff_selfplay_settings play = ff_selfplay_defaults();
    const double seconds = state->budget * state->spent;
    if (!state->warm && state->games_played < 8000) {
        play.depth = 1;
        play.exact_empties = 6;
    } else if (seconds > 1200) {
        play.margin = 2;
        play.exact_empties = seconds > 20000 ? 12 : 10;
    }
    play.blend = 0.72 - within(0, state->budget / 400, 0.3) * state->spent;
    return play;
}

ff_round_plan ff_schedule_round(const ff_run_state *state) {
    ff_round_plan plan = {.games = round_size(state), .play = way_of_playing(state)};
    const double expected = state->games_per_second * state->budget;
    plan.rate_begin = rate_at(state, state->spent);
    plan.rate_end =
        rate_at(state, state->spent + (expected > 0 ? (double)plan.games / expected : 0));
    return plan;
}
