#include "learn/schedule.h"
#include <math.h>

ff_model ff_schedule_model(double budget) {
    (void)budget;
    return FF_MODEL_NETWORK;
}

const char *ff_schedule_patterns(ff_model model, double budget) {
    (void)model, (void)budget;
    return "default";
}

int ff_schedule_width(double budget) {
    return budget < 1800 ? 32 : 64;
}

static double rate_at(double spent) {
    return fmin(1, fmax(0.01, (1 - spent) / 0.8));
}

ff_round_plan ff_schedule_round(const ff_run_state *state) {
    ff_round_plan plan = {.play = ff_selfplay_defaults(), .window = 8, .replay = 1};
    plan.games = (uint64_t)fmin(16000, 2000 + (double)state->games_played / 16);
    if (!state->warm && state->games_played < 40000)
        plan.play.depth = 1, plan.play.exact_empties = 6;
    const double share = state->games_per_second > 0
                             ? (double)plan.games / state->games_per_second / state->budget
                             : 0;
    plan.rate_begin = rate_at(state->spent);
    plan.rate_end = rate_at(state->spent + share);
    return plan;
}
