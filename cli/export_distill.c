/* The copy learns the source's static scores, which are cheap and free of noise. A search mostly
 * evaluates positions just off good lines of play, so most examples are taken there. */
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "cli/export.h"
#include "selfplay/selfplay.h"
#include "train/trainer.h"
#include <math.h>

enum { ROUND_GAMES = 1000, FEWEST_ROUNDS = 8, TEST_GAMES = 200 };
#define FIRST_TEST_GAME ((uint64_t)1 << 40)
#define EXPLORATION 0.12
#define RATE 3.0 /* labels without noise bear a larger step than those of games */

/* Each position of a game gives one example after each of these numbers of random moves. */
static const int detours[] = {0, 1, 1, 2, 3};

typedef struct {
    const ff_weights *source;
    const ff_distillation *job;
    uint64_t seed; /* of this round */
    ff_positions played, examples;
} lesson;

static ff_selfplay_settings settings_of(const ff_distillation *job) {
    ff_selfplay_settings settings = ff_selfplay_defaults();
    settings.seed = job->seed;
    settings.depth = 1;
    settings.exact_empties = 0;
    return settings;
}

static ff_board wander(ff_board board, int steps, ff_random *random) {
    for (; steps > 0; steps--) {
        const uint64_t moves = ff_board_moves(board);
        board = ff_board_play(board, moves ? ff_random_bit(random, moves) : FF_PASS);
    }
    return board;
}

static ff_error *make_examples(void *context, int thread) {
    const lesson *self = context;
    const size_t count = self->played.count, threads = (size_t)self->job->threads;
    for (size_t i = count * thread / threads; i < count * (thread + 1) / threads; i++) {
        ff_random random = ff_random_stream(self->seed, i);
        for (size_t k = 0; k < FF_COUNT(detours); k++) {
            const ff_board board = wander(self->played.rows[i].board, detours[k], &random);
            self->examples.rows[i * FF_COUNT(detours) + k] = (ff_position){
                .board = board, .label = (float)ff_evaluate(self->source, board) / FF_DISC};
        }
    }
    return NULL;
}

static ff_error *prepare_round(lesson *self, uint64_t first, uint64_t games) {
    ff_selfplay_settings settings = settings_of(self->job);
    settings.exploration = EXPLORATION;
    self->seed = ff_mix(self->job->seed) + first;
    self->played.count = self->examples.count = 0;
    FF_TRY(ff_selfplay(self->source, &settings, first, games, self->job->threads, NULL,
                       &self->played));
    const size_t count = self->played.count * FF_COUNT(detours);
    if (!ff_positions_reserve(&self->examples, count)) return FF_NO_MEMORY();
    self->examples.count = count;
    return ff_parallel(self->job->threads, make_examples, self);
}

/* Level at first, then falling to almost nothing. */
static double rate_at(double done) {
    return RATE * fmax(0.02, fmin(1, (1 - done) / 0.8));
}

static ff_error *run_rounds(lesson *self, ff_trainer *trainer) {
    const ff_distillation *job = self->job;
    const uint64_t step =
        job->games / FEWEST_ROUNDS < ROUND_GAMES ? job->games / FEWEST_ROUNDS + 1 : ROUND_GAMES;
    const double total = (double)job->games;
    for (uint64_t first = 0; first < job->games; first += step) {
        const uint64_t end = first + step < job->games ? first + step : job->games;
        ff_progress_report(job->progress, "games", (double)first, total);
        if (ff_progress_stopped(job->progress)) return FF_STOPPED();
        FF_TRY(prepare_round(self, first, end - first));
        const ff_pass pass = {.rate_begin = rate_at((double)first / total),
                              .rate_end = rate_at((double)end / total),
                              .seed = self->seed,
                              .threads = job->threads};
        double rmse = 0;
        FF_TRY(ff_trainer_pass(trainer, self->examples.rows, self->examples.count, &pass, &rmse));
        if (!isfinite(rmse)) return FF_FAIL("the fit diverged; try another --seed");
    }
    return NULL;
}

ff_error *ff_distill(const ff_weights *source, const ff_pattern_set *set,
                     const ff_distillation *job, ff_weights **out) {
    *out = NULL;
    const ff_trainer_shape shape = {
        .model = FF_MODEL_PATTERNS, .set_text = set->text, .seed = job->seed};
    ff_trainer *trainer = NULL;
    FF_TRY(ff_trainer_new(&shape, &trainer));
    lesson current = {.source = source, .job = job};
    ff_error *error = run_rounds(&current, trainer);
    if (!error) error = ff_trainer_weights(trainer, job->threads, out);
    free(current.played.rows);
    free(current.examples.rows);
    ff_trainer_free(trainer);
    return error;
}

ff_error *ff_compare_scores(const ff_weights *source, const ff_weights *copy,
                            const ff_distillation *job, ff_difference *out) {
    const ff_selfplay_settings settings = settings_of(job);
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
