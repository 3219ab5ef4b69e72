#include "learn/run.h"
#include <math.h>

static const double seconds_per_effort = 0.6; /* of calibration, on one processor */

int ff_pace_calibration_effort(const ff_run *run) {
    return (int)fmin(40, 1 + (double)ff_journal_last(&run->journal)->games / 500000);
}

double ff_pace_deadline(const ff_run *run) {
    const double calibration = seconds_per_effort * ff_pace_calibration_effort(run) /
                               fmin(run->ranks->threads, run->ranks->processors);
    return ff_run_budget(run) - fmax(calibration, run->checkpoint.cost) - run->best.cost -
           run->report.cost - ff_check_allowance(run);
}

static bool is_scripted(const ff_run *run) {
    return run->journal.count < run->manifest.settings.plans.count;
}

bool ff_pace_finished(const ff_run *run) {
    const ff_round_metrics *last = ff_journal_last(&run->journal);
    const double budget = ff_run_budget(run);
    if (budget == 0) return last->round >= run->manifest.settings.rounds;
    return fmax(last->ends_budget, last->seconds) >= budget * (1 - 1e-9) ||
           last->round == FF_MAX_ROUNDS;
}

bool ff_pace_is_last(const ff_run *run, double seconds) {
    const double budget = ff_run_budget(run);
    if (budget == 0) return run->journal.count + 1 >= run->manifest.settings.rounds;
    return ff_pace_deadline(run) - ff_run_seconds(run) < fmin(0.01 * budget, seconds / 2);
}

static ff_run_state describe(const ff_run *run) {
    const ff_settings *settings = &run->manifest.settings;
    const ff_round_metrics *last = ff_journal_last(&run->journal);
    ff_run_state state = {.warm = run->manifest.warm,
                          .budget = ff_settings_budget(settings, run->ranks->processors),
                          .games_played = last->games};
    if (ff_run_budget(run) == 0) {
        state.spent = (double)last->round / settings->rounds;
        state.games_per_second = last->round ? FF_NOMINAL_GAMES_PER_SECOND : 0;
    } else if (last->round) {
        const double seconds = last->time.selfplay + last->time.train + last->time.other;
        state.spent = fmin(1, ff_run_seconds(run) / fmax(ff_pace_deadline(run), 1e-3));
        state.games_per_second =
            (double)last->plan.games / fmax(seconds, 1e-3) / run->ranks->processors;
    }
    return state;
}

ff_error *ff_pace_plan(const ff_run *run, double caution, ff_round_plan *plan) {
    const ff_settings *settings = &run->manifest.settings;
    if (is_scripted(run)) {
        const ff_round_plan *script = &settings->plans.items[run->journal.count];
        *plan = *script;
        ff_limits_fit(&run->limits, &run->journal, plan);
        if (ff_plan_equal(plan, script)) return NULL;
        return FF_USAGE("the plan of round %d needs more --memory or --disk, or its window reaches "
                        "further back than that of the round before",
                        run->journal.count + 1);
    }
    const ff_run_state state = describe(run);
    *plan = ff_schedule_round(&state);
    if (settings->given[FF_SET_GAMES]) plan->games = settings->games;
    if (settings->given[FF_SET_DEPTH]) plan->play.depth = settings->depth;
    if (settings->given[FF_SET_EXACT]) plan->play.exact_empties = settings->exact;
    const double scale = caution * (settings->given[FF_SET_RATE] ? settings->rate : 1);
    plan->rate_begin *= scale;
    plan->rate_end *= scale;
    *plan = ff_plan_as_written(plan);
    ff_limits_fit(&run->limits, &run->journal, plan);
    return NULL;
}

/* Plays in parts, each small enough to end before the deadline even if the speed was misjudged.
 * Far from the deadline the whole round is one part, unless its speed is still unknown. */
static ff_error *play_until(ff_run *run, ff_round_plan *plan, double end) {
    const ff_round_metrics *last = ff_journal_last(&run->journal);
    const double before = fmax(1, (double)last->plan.games), games = (double)plan->games;
    const double training =
        last->time.train / before * (1 + plan->replay) / (1 + last->plan.replay);
    const bool known = last->round && last->plan.play.depth == plan->play.depth &&
                       last->plan.play.exact_empties == plan->play.exact_empties;
    const double began = ff_run_seconds(run), least = run->ranks->all_threads;
    double playing = last->time.selfplay / before, done = 0;
    while (done < games) {
        const double now = ff_run_seconds(run);
        if (done > 0) playing = (now - began) / done;
        const double after = last->round ? training : playing; /* a guess, in the first round */
        const double fitting = (end - now - after * done) / fmax(playing + after, 1e-9);
        if (done > 0 && fitting < fmax(least, done / 32)) break;
        const double trusted = known ? games : 16 * done;
        const double part = fmin(games - done, fmax(least, floor(fmin(trusted, fitting * 0.6))));
        FF_TRY(ff_state_play(run, plan, last->games + (uint64_t)done, (uint64_t)part));
        done += part;
    }
    plan->games = (uint64_t)done;
    return NULL;
}

ff_error *ff_pace_play(ff_run *run, ff_round_plan *plan, double deadline) {
    run->batch.count = 0;
    if (ff_run_budget(run) > 0 && !is_scripted(run)) return play_until(run, plan, deadline);
    return ff_state_play(run, plan, ff_journal_last(&run->journal)->games, plan->games);
}
