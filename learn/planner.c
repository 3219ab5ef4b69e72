#include "learn/planner.h"
#include "learn/budget.h"
#include "learn/ranks/ranks.h"
#include <inttypes.h>
#include <math.h>

#define LEAST_ROUND_SECONDS 1e-3

/* The shape for many cores. docs/cluster.md has the reasons. */
enum {
    CORES_PER_TRAINING_THREAD = 2,
    MOST_PLANNED_REPLICAS = 16,
    GAMES_PER_REPLICA = 16000,
    GAMES_PER_CORE = 4000,   /* a round of about a second, which hides the exchanges */
    GROWTH = 32,             /* until then a round has one in so many of the games so far */
    MOST_STORING_CORES = 64, /* more play faster than one disk writes */
    /* A merge slows the common rows, so one trainer teaches new weights for so many games. */
    UNMERGED_GAMES = 8200000
};

static ff_run_state describe(const ff_planner *planner, const ff_plan_moment *moment) {
    const ff_settings *settings = &planner->record->manifest.settings;
    const ff_history *history = &planner->record->history;
    const ff_round_metrics *last = ff_history_last(history);
    ff_run_state state = {.warm = planner->record->manifest.warm || moment->restart,
                          .budget = ff_budget_processor_seconds(settings, planner->processors),
                          .rounds_played = last->round,
                          .games_played = last->games};
    for (int round = 1; round <= history->count; round++)
        state.warm |= history->rounds[round].plan.restart;
    if (!last->round) return state;
    if (settings->given[FF_SET_ROUNDS]) {
        state.spent = (double)last->round / settings->rounds;
        state.games_per_second = FF_NOMINAL_GAMES_PER_SECOND;
        return state;
    }
    const double seconds =
        fmax(last->seconds - last[-1].seconds - last->time.check, LEAST_ROUND_SECONDS);
    state.spent = moment->time_spent;
    state.games_per_second = (double)last->plan.games / seconds / planner->processors;
    return state;
}

/* The step goes on falling as fast for each game. */
static void enlarge(ff_round_plan *plan, double games) {
    if (games <= (double)plan->games) return;
    const double fall = (plan->rate_begin - plan->rate_end) * games / (double)plan->games;
    plan->rate_end = fmin(plan->rate_end, fmax(0, plan->rate_begin - fall));
    plan->games = (uint64_t)games;
}

static void shape_for_cores(const ff_planner *planner, const ff_run_state *state,
                            ff_round_plan *plan) {
    const ff_settings *settings = &planner->record->manifest.settings;
    const bool by_rounds = settings->given[FF_SET_ROUNDS];
    double cores = by_rounds ? FF_NOMINAL_CORES : planner->processors;
    double pass_threads = fmin(planner->own_processors, FF_PASS_THREADS);
    if (settings->given[FF_SET_CORES]) {
        cores = settings->cores;
        pass_threads = FF_PASS_THREADS;
    }
    /* While one pass can use nearly every core, playing and training take turns. */
    if (cores <= pass_threads + 1) return;
    if (!settings->given[FF_SET_GAMES])
        enlarge(plan, fmin((double)state->games_played / GROWTH, cores * GAMES_PER_CORE));
    const double wanted =
        ceil(cores / CORES_PER_TRAINING_THREAD / fmin(pass_threads, FF_REPLICA_THREADS));
    const bool trained = state->warm || state->games_played >= UNMERGED_GAMES;
    const double worthwhile = trained ? (double)plan->games / GAMES_PER_REPLICA : 1;
    const int replicas = (int)fmin(MOST_PLANNED_REPLICAS, fmin(wanted, worthwhile));
    plan->shape = (ff_round_shape){.lag = !by_rounds || state->rounds_played + 1 < settings->rounds,
                                   .replicas = replicas > 1 ? replicas : 0,
                                   .discard = replicas > 1 && cores > MOST_STORING_CORES};
}

static void apply_settings(const ff_settings *settings, double caution, ff_round_plan *plan) {
    if (settings->given[FF_SET_GAMES]) plan->games = settings->games;
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *which = &ff_play_settings[i];
        if (settings->given[FF_SET_PLAY + i])
            ff_play_setting_put(&plan->play, which, ff_play_setting_get(&settings->play, which));
    }
    const double scale = caution * (settings->given[FF_SET_RATE] ? settings->rate : 1);
    plan->rate_begin *= scale;
    plan->rate_end *= scale;
}

ff_error *ff_plan_next_round(ff_planner *planner, const ff_plan_moment *moment,
                             ff_round_plan *plan) {
    const ff_settings *settings = &planner->record->manifest.settings;
    const ff_history *history = &planner->record->history;
    const ff_round_plan *given = ff_given_plan(settings, history->count + 1);
    if (given) {
        *plan = *given;
        ff_capacity_fit(planner->capacity, plan);
        const bool fits = ff_plan_equal(plan, given);
        plan->restart |= moment->restart;
        if (fits) return NULL;
        return FF_USAGE("the plan of round %d needs more --memory or --disk", history->count + 1);
    }
    const ff_run_state state = describe(planner, moment);
    *plan = ff_schedule_round(&state);
    plan->restart = moment->restart;
    apply_settings(settings, moment->caution, plan);
    shape_for_cores(planner, &state, plan);
    *plan = ff_plan_as_written(plan);
    const uint64_t wanted = plan->games;
    ff_capacity_fit(planner->capacity, plan);
    if (plan->games == wanted || planner->said_lowered) return NULL;
    planner->said_lowered = true;
    ff_progress_notef(planner->progress,
                      "the games in a round are lowered from %" PRIu64 " to %" PRIu64
                      "; more --memory or --disk allows more",
                      wanted, plan->games);
    return NULL;
}
