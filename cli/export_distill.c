#include "cli/export.h"
#include "selfplay/selfplay.h"
#include "train/trainer.h"
#include <math.h>
#include <stdlib.h>

enum { ROUND_GAMES = 4000, FEWEST_ROUNDS = 8, TEST_GAMES = 200 };
#define FIRST_TEST_GAME ((uint64_t)1 << 40)

static ff_selfplay_settings settings_of(const ff_distillation *job) {
    ff_selfplay_settings settings = ff_selfplay_defaults();
    settings.seed = job->seed;
    settings.depth = 1;
    settings.exact_empties = 6;
    return settings;
}

/* Level at first, then falling to almost nothing. */
static double rate_at(double done) {
    return fmax(0.02, fmin(1, (1 - done) / 0.8));
}

static ff_error *run_rounds(const ff_weights *source, const ff_distillation *job,
                            ff_trainer *trainer, ff_positions *positions) {
    const ff_selfplay_settings settings = settings_of(job);
    const ff_progress quiet = {.stop = job->progress ? job->progress->stop : NULL};
    uint64_t rounds = (job->games + ROUND_GAMES - 1) / ROUND_GAMES;
    if (rounds < FEWEST_ROUNDS) rounds = FEWEST_ROUNDS;
    const double total = (double)job->games;
    for (uint64_t round = 0; round < rounds; round++) {
        const uint64_t first = job->games * round / rounds, end = job->games * (round + 1) / rounds;
        ff_progress_report(job->progress, "games", (double)first, total);
        if (ff_progress_stopped(job->progress)) return FF_STOPPED();
        positions->count = 0;
        FF_TRY(ff_selfplay(source, &settings, first, end - first, job->threads, &quiet, positions));
        const ff_pass pass = {rate_at((double)first / total), rate_at((double)end / total),
                              job->seed + round, job->threads};
        double rmse = 0;
        FF_TRY(ff_trainer_pass(trainer, positions->rows, positions->count, &pass, &rmse));
        if (!isfinite(rmse)) return FF_FAIL("the fit diverged; try another --seed");
    }
    return NULL;
}

ff_error *ff_distill(const ff_weights *source, const ff_pattern_set *set,
                     const ff_distillation *job, ff_weights **out) {
    *out = NULL;
    const ff_trainer_shape shape = {FF_MODEL_PATTERNS, set->text, 0, job->seed};
    ff_trainer *trainer = NULL;
    FF_TRY(ff_trainer_new(&shape, &trainer));
    ff_positions positions = {0};
    ff_error *error = run_rounds(source, job, trainer, &positions);
    if (!error) error = ff_trainer_weights(trainer, job->threads, out);
    free(positions.rows);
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
