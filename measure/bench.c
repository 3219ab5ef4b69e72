#include "measure/bench.h"
#include "base/clock.h"
#include "measure/bench_work.h"
#include <math.h>
#include <string.h>

/* A piece of self-play is to last about as long as a sample. */
enum { GAMES_A_SECOND = 4000, MAX_GAMES = 8000 };

static const struct {
    const char *part, *name, *unit;
    ff_bench_work *work;
    bool threaded;
} kinds[FF_SPEEDS] = {
    [FF_SPEED_PERFT] = {.part = "perft",
                        .name = "perft",
                        .unit = "leaves/s",
                        .work = ff_bench_perft},
    [FF_SPEED_EVALUATION] = {.part = "evaluation",
                             .name = "evaluation",
                             .unit = "positions/s",
                             .work = ff_bench_evaluate},
    [FF_SPEED_SEARCH] = {.part = "search",
                         .name = "search",
                         .unit = "nodes/s",
                         .work = ff_bench_search},
    [FF_SPEED_SOLVER] = {.part = "solver",
                         .name = "solver",
                         .unit = "nodes/s",
                         .work = ff_bench_solve},
    [FF_SPEED_SELFPLAY] = {.part = "selfplay",
                           .name = "selfplay",
                           .unit = "games/s",
                           .work = ff_bench_selfplay},
    [FF_SPEED_SELFPLAY_PARALLEL] = {.part = "selfplay",
                                    .name = "selfplay_parallel",
                                    .unit = "games/s",
                                    .work = ff_bench_selfplay,
                                    .threaded = true},
    [FF_SPEED_SELFPLAY_SCALING] = {.part = "selfplay",
                                   .name = "selfplay_scaling",
                                   .unit = "times",
                                   .threaded = true},
    [FF_SPEED_TRAINING] = {.part = "training",
                           .name = "training",
                           .unit = "positions/s",
                           .work = ff_bench_train,
                           .threaded = true},
};

typedef struct {
    const ff_bench_settings *settings;
    ff_bench *bench;
    ff_speed *speeds;
    uint64_t pieces[FF_SPEEDS]; /* of work, in one sample */
} timing;

bool ff_bench_want(ff_bench_settings *settings, const char *part) {
    bool known = false;
    for (int kind = 0; kind < FF_SPEEDS; kind++) {
        if (strcmp(part, kinds[kind].part) != 0) continue;
        settings->wanted[kind] = true;
        known = true;
    }
    return known;
}

/* Fills the caches, and fixes the amount of work that each sample repeats. */
static ff_error *warm_up(timing *self, int kind) {
    if (!kinds[kind].work) return NULL;
    const double began = ff_now();
    double done = 0;
    while (!self->pieces[kind] || ff_now() - began < self->settings->seconds)
        FF_TRY(
            kinds[kind].work(self->bench, self->speeds[kind].threads, self->pieces[kind]++, &done));
    return NULL;
}

static ff_error *take_sample(timing *self, int kind, int repeat) {
    ff_speed *speed = &self->speeds[kind];
    if (kind == FF_SPEED_SELFPLAY_SCALING) {
        speed->samples[repeat] = self->speeds[FF_SPEED_SELFPLAY_PARALLEL].samples[repeat] /
                                 self->speeds[FF_SPEED_SELFPLAY].samples[repeat];
        return NULL;
    }
    const double began = ff_now();
    double done = 0;
    for (uint64_t piece = 0; piece < self->pieces[kind]; piece++)
        FF_TRY(kinds[kind].work(self->bench, speed->threads, piece, &done));
    speed->samples[repeat] = done / (ff_now() - began);
    return NULL;
}

/* The kinds take turns, so that a busy moment widens the intervals instead of biasing one. */
static ff_error *take_turns(timing *self, const ff_progress *progress) {
    const int turns = self->settings->repeats + 1;
    for (int turn = 0; turn < turns; turn++)
        for (int kind = 0; kind < FF_SPEEDS; kind++) {
            if (!self->settings->wanted[kind]) continue;
            if (ff_progress_stopped(progress)) return FF_STOPPED();
            ff_progress_report(progress, "measurements", turn * FF_SPEEDS + kind,
                               turns * FF_SPEEDS);
            FF_TRY(turn ? take_sample(self, kind, turn - 1) : warm_up(self, kind));
        }
    return NULL;
}

static ff_estimate mean_of(const double *samples, int count) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
        sum += samples[i];
        squares += samples[i] * samples[i];
    }
    return ff_mean_estimate(count, sum, squares);
}

ff_error *ff_bench_run(const ff_weights *weights, const ff_bench_settings *settings,
                       const ff_progress *progress, ff_speed speeds[FF_SPEEDS]) {
    for (int kind = 0; kind < FF_SPEEDS; kind++)
        speeds[kind] = (ff_speed){.name = kinds[kind].name,
                                  .unit = kinds[kind].unit,
                                  .threads = kinds[kind].threaded ? settings->threads : 1};
    timing self = {.settings = settings, .speeds = speeds};
    const double games = fmin(ceil(GAMES_A_SECOND * settings->seconds), MAX_GAMES);
    ff_error *error = ff_bench_new(weights, (uint64_t)games, &self.bench);
    if (!error) error = take_turns(&self, progress);
    ff_bench_free(self.bench);
    for (int kind = 0; kind < FF_SPEEDS; kind++)
        speeds[kind].mean = mean_of(speeds[kind].samples, settings->repeats);
    return error;
}
