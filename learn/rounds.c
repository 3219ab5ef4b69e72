/* The round loop's hooks for a run: each round is planned within the budget, measured and recorded.
 * While its games are played the round before is saved, and while it trains its shard is written.
 */
#include "arena/stats/elo_text.h"
#include "base/number.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"
#include "learn/run.h"
#include <inttypes.h>
#include <math.h>

#define SECONDS_PER_EFFORT 0.8 /* of calibration, on one processor */
#define NEGLIGIBLE_SHARE 0.01  /* of the budget: no round is begun for less */
#define LEAST_DEADLINE 1e-3
/* A fit has diverged if its error is this many times that of scoring everything 0, and more. */
#define DIVERGED_RATIO 1.25
#define DIVERGED_DISCS 4.0
#define RETRY_STEP 0.25
enum {
    RETRIES = 4,
    MOST_EFFORT = 40,
    GAMES_PER_EFFORT = 500000,
    /* The validation error is taken on one in so many of the new positions, within these bounds. */
    SAMPLED_SHARE = 32,
    LEAST_SAMPLED = 512,
    MOST_SAMPLED = 8192
};

typedef struct {
    ff_run *run;
    ff_timed_games timed;
    int failures, failed_round; /* since the run last got past a round that diverged */
    bool diverged, said_disk_is_full;
    /* Of the round in hand. */
    ff_round_metrics metrics;
    double began;
    bool must_be_last;
} round_maker;

int ff_run_calibration_effort(const ff_run *run) {
    const double games = (double)ff_history_last(&run->record.history)->games;
    return (int)fmin(MOST_EFFORT, 1 + games / GAMES_PER_EFFORT);
}

/* When the last round's training must end, to leave time for the last matches and for saving. */
static double deadline(const ff_run *run) {
    const double calibration =
        SECONDS_PER_EFFORT * ff_run_calibration_effort(run) / run->ranks->cluster.own_processors;
    const ff_saver *saver = &run->saver;
    const double saving =
        fmax(calibration, saver->checkpoint.cost) + saver->weights.cost + saver->report.cost;
    return ff_budget_seconds(&run->record.manifest.settings) - saving -
           ff_progress_matches_reserve(&run->matches);
}

/* Whether no round is to follow this one, which still has `training` seconds to go. */
static bool is_last(const round_maker *self, int round, double training) {
    const ff_settings *settings = &self->run->record.manifest.settings;
    if (settings->given[FF_SET_ROUNDS]) return round >= settings->rounds;
    const double end = ff_run_clock_read(&self->run->clock) + training;
    const double negligible = NEGLIGIBLE_SHARE * ff_budget_seconds(settings);
    return self->must_be_last ||
           deadline(self->run) - end < fmin(negligible, (end - self->began) / 2);
}

static ff_error *plan_round(void *context, ff_round *round, bool *done) {
    round_maker *self = context;
    ff_run *run = self->run;
    *done = self->diverged || ff_run_is_finished(&run->record);
    if (*done) return NULL;
    if (ff_progress_stopped(run->progress)) return FF_STOPPED();
    self->metrics = (ff_round_metrics){.round = round->number};
    self->began = ff_run_clock_read(&run->clock);
    self->must_be_last = false;
    self->timed.deadline = deadline(run);
    self->timed.before = ff_history_last(&run->record.history);
    const ff_plan_moment moment = {
        .time_spent = fmin(1, self->began / fmax(self->timed.deadline, LEAST_DEADLINE)),
        .caution = pow(RETRY_STEP, self->failures),
        .restart = run->saver.trainer_is_lost};
    return ff_plan_next_round(&run->planner, &moment, &round->plan);
}

static bool is_fitted_to_clock(const ff_settings *settings, int round) {
    return settings->given[FF_SET_MINUTES] && !ff_given_plan(settings, round);
}

static ff_error *play(void *context, const ff_weights *weights, ff_round *round,
                      ff_positions *out) {
    round_maker *self = context;
    ff_run *run = self->run;
    const ff_source source = is_fitted_to_clock(&run->record.manifest.settings, round->number)
                                 ? ff_timed_selfplay_source(&self->timed)
                                 : ff_selfplay_source(&run->rules);
    FF_TRY(source.fill(source.context, weights, round, out));
    self->metrics.time.selfplay = ff_run_clock_read(&run->clock) - self->began;
    return NULL;
}

static ff_error *save_round_before(void *context) {
    const round_maker *self = context;
    return ff_save_what_is_due(&self->run->saver);
}

static size_t sample_size(const ff_round *round) {
    const double fresh = (double)round->fresh;
    return (size_t)fmin(fresh, fmax(LEAST_SAMPLED, fmin(MOST_SAMPLED, fresh / SAMPLED_SHARE)));
}

static ff_error *validate(void *context, ff_round *round) {
    round_maker *self = context;
    const ff_learner *learner = &self->run->learner;
    const ff_settings *settings = &self->run->record.manifest.settings;
    /* The last round has no next one to leave its games to. */
    if (round->plan.shape.lag && is_fitted_to_clock(settings, round->number)) {
        self->must_be_last = is_last(self, round->number, round->train_seconds);
        round->plan.shape.lag = !self->must_be_last;
    }
    self->metrics.plan = round->plan;
    ff_assessment errors = {0};
    FF_TRY(ff_assess(learner->weights, learner->batch.rows, sample_size(round), learner->threads,
                     &errors));
    for (int i = 0; i < FF_PHASES; i++)
        self->metrics.error_by_phase[i] =
            errors.phases[i].positions ? ff_score_error_mae(&errors.phases[i]) : NAN;
    return NULL;
}

static ff_error *save_games(void *context, const ff_round *round) {
    (void)round;
    round_maker *self = context;
    return ff_save_games(&self->run->saver, &self->metrics, &self->run->learner.batch);
}

static ff_error *has_diverged(const ff_learner *learner, const ff_round *round, bool *diverged) {
    const ff_position *rows = round->plan.shape.lag ? learner->waiting.rows : learner->batch.rows;
    const size_t sampled = sample_size(round);
    double squares = 0;
    for (size_t i = 0; i < sampled; i++) squares += pow(rows[i].label, 2);
    const double limit = DIVERGED_RATIO * sqrt(squares / fmax(1, (double)sampled)) + DIVERGED_DISCS;
    ff_assessment after = {0};
    FF_TRY(ff_assess(learner->weights, rows, sampled, learner->threads, &after));
    *diverged = round->overflowed || ff_score_error_rmse(&after.all) > limit;
    return NULL;
}

static void note_figures(const ff_progress *progress, const ff_round_metrics *round) {
    const bool by_reference = round->over_reference.pairs;
    const ff_estimate elo = by_reference ? round->over_reference.elo : round->over_start.elo;
    const long seconds = lround(round->seconds);
    ff_progress_notef(
        progress, "%3ld:%02ld  Elo %-21s %s  round %-4d %9" PRIu64 " games  depth %d  loss %5.2f",
        seconds / FF_MINUTE, seconds % FF_MINUTE, ff_elo_text(elo, 0).text,
        by_reference ? "against " FF_REFERENCE_NAME : "over the start", round->round, round->games,
        round->plan.play.depth, round->loss);
}

/* Plays the progress matches that are due, and brings the round's clocks up to now. */
static ff_error *close_round(ff_run *run, bool last, ff_round_metrics *round) {
    const ff_match_moment moment = {.last = last,
                                    .cpu_seconds = ff_run_cpu_time(run),
                                    .snapshot_cost = run->saver.weights.cost};
    FF_TRY(ff_progress_matches_play(&run->matches, run->learner.weights, &moment, round));
    if (last) round->ends_budget = ff_budget_seconds(&run->record.manifest.settings);
    round->seconds = ff_run_clock_read(&run->clock);
    round->cpu_seconds = ff_run_cpu_time(run);
    const double taken = round->seconds - run->record.history.rounds[round->round - 1].seconds;
    round->time.train = fmin(round->time.train, taken); /* the loop's clock counts pauses */
    round->time.other =
        fmax(0, taken - round->time.selfplay - round->time.train - round->time.check);
    if (run->matches.last_round == round->round) note_figures(run->progress, round);
    return NULL;
}

static void note_full_disk(round_maker *self) {
    if (!self->run->saver.disk_is_full || self->said_disk_is_full) return;
    self->said_disk_is_full = true;
    char size[FF_BYTES_TEXT];
    ff_progress_notef(self->run->progress,
                      "the folder has reached %s, so further games are trained on but not stored; "
                      "--disk SIZE stores them, and deletes the oldest beyond that size",
                      ff_bytes_text(FF_USUAL_DISK, size));
}

static ff_error *record_round(void *context, ff_round *round) {
    round_maker *self = context;
    ff_run *run = self->run;
    FF_TRY(has_diverged(&run->learner, round, &self->diverged));
    if (self->diverged) return NULL;
    if (round->number >= self->failed_round) self->failures = 0;
    note_full_disk(self);
    run->saver.trainer_is_lost = false;
    const ff_round_metrics *before = ff_history_last(&run->record.history);
    ff_round_metrics *metrics = &self->metrics;
    metrics->games = before->games + round->plan.games;
    metrics->positions = before->positions + round->fresh;
    metrics->loss = round->trained ? round->loss : before->loss;
    metrics->weights_hash = ff_weights_hash(run->learner.weights);
    metrics->time.train = round->train_seconds;
    metrics->games_per_second = (double)round->plan.games / metrics->time.selfplay;
    metrics->positions_per_second = (double)round->trained / round->train_seconds;
    FF_TRY(close_round(run, is_last(self, round->number, 0), metrics));
    FF_TRY(ff_history_add(&run->record.history, metrics));
    /* With lag, the shard and then the line are written while the next round plays. */
    return round->plan.shape.lag ? NULL : ff_save_round(&run->saver);
}

/* The time ran out within a round's first games, so the round before was the last after all. */
static ff_error *end_without_round(ff_run *run) {
    ff_history *history = &run->record.history;
    const char *advice = "give more --minutes, or a lower --depth or --exact";
    if (!history->count && !run->record.manifest.init_hash)
        return FF_FAIL("no game ended within the budget; %s", advice);
    if (!history->count) {
        ff_progress_notef(run->progress, "no game ended within the budget; %s", advice);
        return NULL;
    }
    FF_TRY(close_round(run, true, &history->rounds[history->count]));
    return ff_history_rewrite(history);
}

/* The trainer is useless after a divergence, and is rebuilt from the disk. That may take back
 * rounds that were not stored, which are then made with the smaller step too. */
static ff_error *take_back_round(round_maker *self) {
    ff_run *run = self->run;
    const int round = run->record.history.count + 1;
    FF_TRY(ff_restore_start(&run->record, NULL, &run->learner));
    FF_TRY(ff_restore(&run->saver, run->progress));
    FF_TRY(ff_progress_matches_start(&run->matches, run->learner.weights));
    if (round > self->failed_round) self->failed_round = round;
    self->diverged = false;
    if (self->failures++ < RETRIES && !ff_given_plan(&run->record.manifest.settings, round)) {
        ff_progress_notef(run->progress, "round %d diverged; trying it again with a smaller step",
                          round);
        return NULL;
    }
    if (run->record.history.count) FF_TRY(ff_save_state(&run->saver));
    return FF_FAIL("round %d diverged, and was not kept; start again with a smaller step", round);
}

ff_error *ff_run_rounds(ff_run *run) {
    round_maker self = {.run = run, .timed = {.rules = &run->rules, .clock = &run->clock}};
    const ff_source source = {.fill = play, .context = &self};
    const ff_loop_hooks hooks = {.plan = plan_round,
                                 .while_filling = save_round_before,
                                 .filled = validate,
                                 .while_training = save_games,
                                 .trained = record_round,
                                 .context = &self};
    while (true) {
        ff_error *error = ff_loop(&run->learner, &source, &hooks);
        if (error && error->kind == FF_INTERRUPTED && self.timed.out_of_time) {
            ff_error_free(error);
            return end_without_round(run);
        }
        if (error || !self.diverged) return error;
        FF_TRY(take_back_round(&self));
    }
}
