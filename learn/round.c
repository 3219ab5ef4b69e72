#include "exchange/weights_file.h"
#include "learn/run.h"
#include "train/assess.h"
#include <math.h>

_Static_assert((int)FF_ERROR_PHASES == (int)FF_PHASES, "the metrics hold the phases of assess.h");

enum { MOST_SAMPLED = 8192, SAMPLED_SHARE = 32, LEAST_SAMPLED = 512 };

typedef struct {
    ff_run *run;
    ff_round_metrics metrics;
    size_t fresh, sampled; /* new positions, and how many of the first of them are measured */
    double mark;
} making;

/* Seconds since the last call. */
static double lap(making *self) {
    const double before = self->mark;
    self->mark = ff_run_seconds(self->run);
    return self->mark - before;
}

static ff_error *play(making *self) {
    ff_run *run = self->run;
    const double deadline = ff_pace_deadline(run);
    lap(self);
    ff_background_start(&run->background, ff_keep_up, run);
    ff_error *error = ff_pace_play(run, &self->metrics.plan, deadline);
    self->metrics.time.selfplay = lap(self);
    self->fresh = run->batch.count;
    self->sampled =
        (size_t)fmin((double)self->fresh,
                     fmax(LEAST_SAMPLED, fmin(MOST_SAMPLED, (double)self->fresh / SAMPLED_SHARE)));
    return ff_background_wait(&run->background, error);
}

static ff_error *assess_sample(const making *self, ff_assessment *out) {
    const ff_run *run = self->run;
    *out = (ff_assessment){0};
    return ff_assess(run->weights, run->batch.rows, self->sampled, run->ranks->threads, out);
}

static ff_error *measure_fresh_error(making *self) {
    ff_assessment fresh;
    FF_TRY(assess_sample(self, &fresh));
    for (int i = 0; i < FF_PHASES; i++)
        self->metrics.error_by_phase[i] =
            fresh.phases[i].positions ? ff_score_error_mae(&fresh.phases[i]) : NAN;
    return NULL;
}

static ff_error *store(void *context) {
    making *self = context;
    FF_TRY(ff_keep_room(self->run, ff_shard_bytes(1, self->fresh)));
    return ff_keep_shard(self->run, self->metrics.round, &self->metrics.plan, self->fresh,
                         &self->metrics.data_hash);
}

static ff_error *train(making *self) {
    ff_run *run = self->run;
    ff_round_metrics *metrics = &self->metrics;
    lap(self);
    FF_TRY(ff_state_mix(run, metrics->round, &metrics->plan));
    ff_background_start(&run->background, store, self);
    ff_error *error = ff_state_train(run, metrics->round, &metrics->plan, &metrics->loss);
    metrics->time.train = lap(self);
    FF_TRY(ff_background_wait(&run->background, error));
    lap(self);
    if (isfinite(metrics->loss)) FF_TRY(ff_state_publish(run));
    metrics->time.train += lap(self);
    return NULL;
}

/* A fit has diverged if it is much worse than scoring every position 0. */
static ff_error *has_diverged(const making *self, bool *diverged) {
    double squares = 0;
    for (size_t i = 0; i < self->sampled; i++) squares += pow(self->run->batch.rows[i].label, 2);
    const double limit = 1.25 * sqrt(squares / fmax(1, (double)self->sampled)) + 4;
    ff_assessment after;
    FF_TRY(assess_sample(self, &after));
    *diverged = !isfinite(self->metrics.loss) || ff_score_error_rmse(&after.all) > limit;
    return NULL;
}

static ff_error *record(making *self) {
    ff_run *run = self->run;
    ff_round_metrics *metrics = &self->metrics;
    const ff_round_metrics *before = ff_journal_last(&run->journal);
    metrics->games = before->games + metrics->plan.games;
    metrics->positions = before->positions + self->fresh;
    metrics->weights_hash = ff_weights_hash(run->weights);
    metrics->games_per_second = (double)metrics->plan.games / metrics->time.selfplay;
    metrics->positions_per_second = (double)run->batch.count / metrics->time.train;
    metrics->seconds = ff_run_seconds(run);
    metrics->cpu_seconds = ff_run_cpu(run);
    metrics->time.other = fmax(0, metrics->seconds - before->seconds - metrics->time.selfplay -
                                      metrics->time.train - metrics->time.check);
    FF_TRY(ff_journal_append(&run->journal, metrics));
    if (metrics->snapshot) ff_state_anchor(run, run->weights, metrics->round);
    return NULL;
}

ff_error *ff_round_make(ff_run *run, double caution, bool *diverged) {
    making self = {.run = run, .metrics = {.round = run->journal.count + 1}};
    FF_TRY(ff_pace_plan(run, caution, &self.metrics.plan));
    FF_TRY(play(&self));
    FF_TRY(measure_fresh_error(&self));
    FF_TRY(train(&self));
    FF_TRY(has_diverged(&self, diverged));
    if (*diverged) return NULL;
    const bool last = ff_pace_is_last(run, self.mark - ff_journal_last(&run->journal)->seconds);
    if (last) self.metrics.ends_budget = ff_run_budget(run);
    FF_TRY(ff_check_round(run, last, &self.metrics));
    return record(&self);
}
