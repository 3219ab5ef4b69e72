#include "learn/distill.h"
#include "base/random.h"
#include "learn/sources/teacher.h"
#include <math.h>
#include <stdlib.h>

enum { ROUND_GAMES = 1000, FEWEST_ROUNDS = 8, TEST_GAMES = 200 };
#define FIRST_TEST_GAME ((uint64_t)1 << 40)
#define FIRST_RATE 3.0
#define LAST_RATE_SHARE 0.02

static double rate_after(const ff_distillation *job, uint64_t games) {
    return FIRST_RATE * fmax(LAST_RATE_SHARE, 1 - (double)games / (double)job->games);
}

static ff_error *plan_round(void *context, ff_round *round, bool *done) {
    const ff_distillation *job = context;
    const uint64_t first = round->first_game;
    *done = first >= job->games;
    if (*done) return NULL;
    ff_progress_report(job->progress, "games", (double)first, (double)job->games);
    if (ff_progress_stopped(job->progress)) return FF_STOPPED();
    uint64_t games = job->games / FEWEST_ROUNDS + 1;
    if (games > ROUND_GAMES) games = ROUND_GAMES;
    if (games > job->games - first) games = job->games - first;
    round->plan = (ff_round_plan){.games = games,
                                  .rate_begin = rate_after(job, first),
                                  .rate_end = rate_after(job, first + games)};
    round->order_seed = ff_mix(job->seed) + first;
    return NULL;
}

static ff_error *check_round(void *context, ff_round *round) {
    (void)context;
    return round->overflowed ? FF_FAIL("the fit diverged; try another --seed") : NULL;
}

ff_error *ff_distill(const ff_weights *source, const ff_model *model, const ff_distillation *job,
                     ff_weights **out) {
    ff_teacher teacher = {.weights = source, .seed = job->seed, .threads = job->threads};
    const ff_source examples = ff_teacher_source(&teacher);
    const ff_loop_hooks hooks = {
        .plan = plan_round, .trained = check_round, .context = (void *)job};
    ff_learner learner = {.seed = job->seed, .threads = job->threads};
    ff_error *error = ff_learner_start(&learner, model);
    if (!error) error = ff_loop(&learner, &examples, &hooks);
    *out = NULL;
    if (!error) {
        *out = learner.weights;
        learner.weights = NULL;
    }
    ff_learner_clear(&learner);
    return error;
}

ff_error *ff_compare_scores(const ff_weights *source, const ff_weights *copy,
                            const ff_distillation *job, ff_difference *out) {
    ff_selfplay_settings settings = ff_selfplay_defaults();
    settings.seed = job->seed;
    settings.depth = 1;
    settings.exact_empties = 0;
    settings.resign = 0;
    settings.lead = 0;
    ff_positions positions = {0};
    ff_error *error =
        ff_selfplay(source, &settings, FIRST_TEST_GAME, TEST_GAMES, job->threads, NULL, &positions);
    *out = (ff_difference){.positions = positions.count};
    for (size_t i = 0; i < positions.count; i++) {
        const ff_board board = positions.rows[i].board;
        const double discs =
            (double)abs(ff_evaluate(copy, board) - ff_evaluate(source, board)) / FF_DISC;
        out->mae += discs / (double)positions.count;
        out->rmse += discs * discs / (double)positions.count;
        out->largest = fmax(out->largest, discs);
    }
    out->rmse = sqrt(out->rmse);
    free(positions.rows);
    return error;
}
