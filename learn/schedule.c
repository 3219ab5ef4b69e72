/* docs/benchmarks.md says what each choice is worth. Times are processor seconds. */
#include "learn/schedule.h"
#include <math.h>
#include <stdlib.h>

enum {
    NARROW_BUDGET = 100, /* below this, more games beat a wider network */
    NARROW_WIDTH = 32,
    SHALLOW_GAMES = 30000,  /* new weights know too little for a second ply to pay */
    PATIENT_FROM = 300,     /* by then more games are worth less, and better labels more */
    SATED_GAMES = 12000000, /* by then the model holds what labels of depth 2 can teach */
    SATED_DEPTH = 4
};

#define HASTY_MARGIN 0.5
#define DEEP_SHARE 0.3 /* of a long run; the rest is better spent on cheap games */

#define FIRST_BLEND 0.72
#define LAST_BLEND 0.45
#define LONG_RUN_RATE 0.4

const char *ff_schedule_model(void) {
    return "standard";
}

int ff_schedule_width(double budget, int width) {
    return budget < NARROW_BUDGET ? NARROW_WIDTH : width;
}

static double within(double low, double value, double high) {
    return fmax(low, fmin(value, high));
}

/* From zero, a longer run starts lower. Trained weights are first shaken by a large step, and a
 * short run has no time to settle them again. */
static double peak_rate(const ff_run_state *state) {
    if (state->warm) return LONG_RUN_RATE * within(0.2, sqrt(state->budget / 1200), 1);
    return within(LONG_RUN_RATE, 1.5 * pow(NARROW_BUDGET / state->budget, 0.25), 1.5);
}

/* Falls to almost nothing, which averages out the labels' noise. */
static double rate_at(const ff_run_state *state, double spent) {
    return peak_rate(state) * within(0.01, 1 - spent, 1);
}

/* Labels lean on the weights that made them, so fresh games beat replayed ones, and short rounds
 * beat long ones. Rounds grow only so that their fixed costs stay small. */
static uint64_t round_size(const ff_run_state *state) {
    const double largest = within(3000, 250 * sqrt(state->budget), 200000);
    return (uint64_t)fmin(largest, 1000 + (double)state->games_played / 32);
}

static ff_selfplay_settings way_of_playing(const ff_run_state *state) {
    ff_selfplay_settings play = ff_selfplay_defaults();
    play.margin = HASTY_MARGIN;
    if (state->warm || state->budget * state->spent > PATIENT_FROM) {
        play.margin = 2;
        play.exact_empties = 10;
        play.resign = 40;
    }
    if (!state->warm && state->games_played < SHALLOW_GAMES) {
        play.depth = 1;
        play.exact_empties = 6;
    }
    if (state->games_played >= SATED_GAMES && state->spent >= 1 - DEEP_SHARE) {
        play.depth = SATED_DEPTH;
        play.margin = 1;
    }
    /* Each side's scores lean on its own later ones, so whoever gets the first exact label passes
     * an error of about a disc back to the start. Taking turns cancels it. */
    play.exact_empties += state->rounds_played % 2;
    /* The better the search's scores, the less they need of the game's noisy result. */
    const double maturity = state->warm ? (1 + state->spent) / 2 : state->spent;
    play.blend = FIRST_BLEND + (LAST_BLEND - FIRST_BLEND) * maturity;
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

/* The exact empties take turns from round to round, which hardly changes the speed. */
bool ff_plans_play_as_fast(const ff_round_plan *a, const ff_round_plan *b) {
    return a->play.depth == b->play.depth &&
           abs(a->play.exact_empties - b->play.exact_empties) <= 1;
}
