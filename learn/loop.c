#include "learn/loop.h"
#include "base/clock.h"
#include "base/random.h"
#include "learn/beside.h"
#include "train/replicas.h"
#include <math.h>

enum { ORDER_STREAM = 2 }; /* keeps the order of training apart from the games' random streams */

typedef struct {
    ff_learner *learner;
    const ff_source *source;
    const ff_loop_hooks *hooks;
    ff_round round;
    ff_pass pass; /* the next one to make */
    int replicas;
    bool trains_while_filling, backed_up;
} step;

static uint64_t order_seed(const ff_learner *learner) {
    return ff_random_stream(ff_mix(learner->seed) + ORDER_STREAM, (uint64_t)learner->rounds + 1)
        .state;
}

static ff_error *train_on(step *self, const ff_positions *positions) {
    ff_round *round = &self->round;
    const double began = ff_now();
    const ff_learner *learner = self->learner;
    FF_TRY(learner->ranks ? ff_ranks_train(learner->ranks, learner->trainer, positions, &self->pass,
                                           self->replicas, &round->loss)
                          : ff_trainer_pass(learner->trainer, positions->rows, positions->count,
                                            &self->pass, &round->loss));
    round->train_seconds += ff_now() - began;
    round->trained += positions->count;
    round->overflowed |= !isfinite(round->loss);
    /* A second pass in this round goes on where this one ended. */
    self->pass.rate_begin = self->pass.rate_end;
    self->pass.seed = ff_mix(self->pass.seed);
    return NULL;
}

static ff_error *beside_filling(void *context) {
    step *self = context;
    ff_learner *learner = self->learner;
    if (self->hooks->while_filling) FF_TRY(self->hooks->while_filling(self->hooks->context));
    if (!self->trains_while_filling) return NULL;
    FF_TRY(ff_trainer_copy(learner->trainer, &learner->backup));
    self->backed_up = true;
    return train_on(self, &learner->waiting);
}

static ff_error *ask_source(void *context) {
    step *self = context;
    ff_learner *learner = self->learner;
    return self->source->fill(self->source->context, learner->weights, &self->round,
                              &learner->batch);
}

static ff_error *fill(step *self) {
    ff_learner *learner = self->learner;
    self->trains_while_filling = learner->waiting.count && !self->round.plan.restart;
    learner->batch.count = 0;
    const bool has_more = self->hooks->while_filling || self->trains_while_filling;
    ff_error *error = ff_run_beside(ask_source, has_more ? beside_filling : NULL, self);
    if (error && self->backed_up) {
        ff_trainer *advanced = learner->trainer;
        learner->trainer = learner->backup;
        learner->backup = advanced;
    }
    if (!error) learner->waiting.count = 0;
    self->round.fresh = learner->batch.count;
    return error;
}

static ff_error *beside_training(void *context) {
    const step *self = context;
    return self->hooks->while_training(self->hooks->context, &self->round);
}

static ff_error *train_on_batch(void *context) {
    step *self = context;
    return train_on(self, &self->learner->batch);
}

static ff_error *train(step *self) {
    ff_learner *learner = self->learner;
    const ff_round_plan *plan = &self->round.plan;
    if (plan->restart) FF_TRY(ff_learner_restart(learner));
    if (plan->shape.lag) {
        const ff_positions spare = learner->waiting;
        learner->waiting = learner->batch;
        learner->batch = spare;
        return NULL;
    }
    return ff_run_beside(train_on_batch, self->hooks->while_training ? beside_training : NULL,
                         self);
}

static ff_error *make_round(step *self) {
    ff_learner *learner = self->learner;
    const ff_loop_hooks *hooks = self->hooks;
    ff_round *round = &self->round;
    self->replicas = round->plan.shape.replicas;
    self->pass = (ff_pass){.rate_begin = round->plan.rate_begin,
                           .rate_end = round->plan.rate_end,
                           .seed = round->order_seed,
                           .threads = learner->threads};
    FF_TRY(fill(self));
    if (hooks->filled) FF_TRY(hooks->filled(hooks->context, round));
    FF_TRY(train(self));
    learner->rounds++;
    learner->games += round->plan.games;
    const double began = ff_now();
    if (!round->overflowed) FF_TRY(ff_learner_publish(learner));
    round->train_seconds += ff_now() - began;
    return hooks->trained ? hooks->trained(hooks->context, round) : NULL;
}

ff_error *ff_loop(ff_learner *learner, const ff_source *source, const ff_loop_hooks *hooks) {
    while (true) {
        step next = {.learner = learner,
                     .source = source,
                     .hooks = hooks,
                     .round = {.number = learner->rounds + 1,
                               .first_game = learner->games,
                               .order_seed = order_seed(learner),
                               .loss = NAN}};
        bool done = false;
        FF_TRY(hooks->plan(hooks->context, &next.round, &done));
        if (done) return NULL;
        FF_TRY(make_round(&next));
    }
}
