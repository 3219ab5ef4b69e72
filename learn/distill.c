#include "learn/distill.h"
#include "base/random.h"
#include "learn/sources/teacher.h"
#include <math.h>
#include <stdlib.h>

enum { ROUND_GAMES = 1000, FEWEST_ROUNDS = 8, TEST_GAMES = 200, ONE_REPLY_GAME_IN = 5 };
#define FIRST_TEST_GAME ((uint64_t)1 << 40)
#define FIRST_RATE 3.0
#define FIRST_REPLY_RATE 1.2
#define LAST_RATE_SHARE 0.02

typedef struct {
    const ff_distillation *job;
    ff_teacher teacher;
} distilling;

/* The games over which the step falls from `first_rate`. */
typedef struct {
    uint64_t first, end;
    double first_rate;
    bool after_reply;
} stage;

/* A fit to single moves leans towards odd depths. A last stage on the replies turns it round. */
static stage stage_of(const ff_distillation *job, uint64_t game) {
    const uint64_t turn = job->games - (job->for_even_depths ? job->games / ONE_REPLY_GAME_IN : 0);
    if (game < turn) return (stage){.end = turn, .first_rate = FIRST_RATE};
    return (stage){
        .first = turn, .end = job->games, .first_rate = FIRST_REPLY_RATE, .after_reply = true};
}

static double rate_after(stage now, uint64_t games) {
    const double done = (double)(games - now.first) / (double)(now.end - now.first);
    return now.first_rate * fmax(LAST_RATE_SHARE, 1 - done);
}

static ff_error *plan_round(void *context, ff_round *round, bool *done) {
    distilling *self = context;
    const ff_distillation *job = self->job;
    const uint64_t first = round->first_game;
    *done = first >= job->games;
    if (*done) return NULL;
    ff_progress_report(job->progress, "games", (double)first, (double)job->games);
    if (ff_progress_stopped(job->progress)) return FF_STOPPED();
    const stage now = stage_of(job, first);
    self->teacher.after_reply = now.after_reply;
    uint64_t games = job->games / FEWEST_ROUNDS + 1;
    if (games > ROUND_GAMES) games = ROUND_GAMES;
    if (games > now.end - first) games = now.end - first;
    round->plan =
        (ff_round_plan){.games = games,
                        .rate_begin = rate_after(now, first),
                        .rate_end = rate_after(now, first + games),
                        /* By now the common rows' own steps are too small to move them. */
                        .restart = now.after_reply && first == now.first,
                        .clip = true};
    round->order_seed = ff_mix(job->seed) + first;
    return NULL;
}

static ff_error *check_round(void *context, ff_round *round) {
    (void)context;
    return round->overflowed ? FF_FAIL("the fit diverged; try another --seed") : NULL;
}

ff_error *ff_distill(const ff_weights *source, const ff_model *model, const ff_distillation *job,
                     ff_weights **out) {
    distilling self = {.job = job,
                       .teacher = {.weights = source, .seed = job->seed, .threads = job->threads}};
    const ff_source examples = ff_teacher_source(&self.teacher);
    const ff_loop_hooks hooks = {.plan = plan_round, .trained = check_round, .context = &self};
    ff_learner learner = {.seed = job->seed, .threads = job->threads};
    ff_error *error = ff_learner_start(&learner, model);
    if (!error) error = ff_loop(&learner, &examples, &hooks);
    *out = NULL;
    if (!error) {
        *out = learner.weights;
        learner.weights = NULL;
    }
    ff_learner_clear(&learner);
    ff_teacher_free(&self.teacher);
    return error;
}

ff_error *ff_compare_scores(const ff_weights *source, const ff_weights *copy,
                            const ff_distillation *job, ff_difference *out) {
    ff_selfplay_settings settings = ff_selfplay_defaults();
    settings.seed = job->seed;
    settings.depth = 1;
    settings.exact_empties = 0;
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
