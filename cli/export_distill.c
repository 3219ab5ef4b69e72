/* The copy learns the source's static scores, which are cheap and free of noise. It has too few
 * weights to be right everywhere, so it learns where its search would make choices: on the moves
 * that it finds plausible itself, in varied but good games that are not yet decided. */
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "cli/export.h"
#include "selfplay/selfplay.h"
#include "train/trainer.h"
#include <math.h>

enum { ROUND_GAMES = 1000, FEWEST_ROUNDS = 8, TEST_GAMES = 200, SLICES = 64, OPENING_MOVES = 10 };
#define FIRST_TEST_GAME ((uint64_t)1 << 40)
/* A move is e times less likely to be an example when the copy thinks that it loses this many
 * discs, and to be played when the source thinks so. */
#define EXAMPLE_DISCS 5.0
#define PLAY_DISCS 4.0
/* An error counts half when source and copy agree that one side leads by this many discs. */
#define DECIDED_DISCS 14.0
/* An error that all moves of a position share counts this much more: a search compares its leaves
 * across branches, and not only with their siblings. */
#define SHARED_EXTRA 0.5
#define LARGEST_ERROR 12.0
#define RATE 3.0

typedef struct {
    const ff_weights *source;
    const ff_distillation *job;
    ff_weights *copy;      /* as it was after the last round */
    uint64_t first, games; /* of this round */
    ff_positions slices[SLICES], examples;
} lesson;

/* A position after a move. Its scores are in discs for the opponent, so lower is better. */
typedef struct {
    ff_board board;
    double copy, source, weight;
} choice;

static double discs_of(const ff_weights *weights, ff_board board) {
    return (double)ff_evaluate(weights, board) / FF_DISC;
}

/* Draws the moves that the copy's search would look at. Its best move is always one of them. */
static int draw_choices(const lesson *self, ff_board board, ff_random *random, choice out[64]) {
    double least = INFINITY;
    int count = 0, kept = 0;
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1, count++) {
        out[count].board = ff_board_play(board, __builtin_ctzll(moves));
        out[count].copy = discs_of(self->copy, out[count].board);
        least = fmin(least, out[count].copy);
    }
    for (int i = 0; i < count; i++) {
        choice one = out[i];
        if (ff_random_unit(random) >= exp((least - one.copy) / EXAMPLE_DISCS)) continue;
        one.source = discs_of(self->source, one.board);
        const double lead = one.source * one.copy > 0 ? fmin(fabs(one.source), fabs(one.copy)) : 0;
        one.weight = 1 / (1 + lead * lead / (DECIDED_DISCS * DECIDED_DISCS));
        out[kept++] = one;
    }
    return kept;
}

/* Adds examples from the moves on `board`, and returns the position after the one played. An
 * example gets its weight from a label that lies only that part of the way to the source's score.
 */
static ff_board study(const lesson *self, ff_board board, ff_random *random, ff_positions *out) {
    choice choices[64];
    const choice *end = choices + draw_choices(self, board, random, choices);
    double errors = 0, weights = 0, chances = 0;
    for (const choice *one = choices; one < end; one++) {
        errors += one->weight * (one->source - one->copy);
        weights += one->weight;
        const double chance = exp(-one->source / PLAY_DISCS);
        chances += chance;
        if (ff_random_unit(random) * chances <= chance) board = one->board;
    }
    for (const choice *one = choices; one < end; one++) {
        const double error = one->source - one->copy + SHARED_EXTRA * errors / weights;
        const double step = one->weight * fmax(-LARGEST_ERROR, fmin(error, LARGEST_ERROR));
        out->rows[out->count++] =
            (ff_position){.board = one->board, .label = (float)(one->copy + step)};
    }
    return board;
}

/* One game in eight has no random opening, so that the first plies are learned too. */
static bool study_game(const lesson *self, uint64_t number, ff_positions *out) {
    ff_random random = ff_random_stream(self->job->seed, number);
    const int opening = number % 8 ? (int)ff_random_below(&random, OPENING_MOVES + 1) : 0;
    for (ff_board board = FF_START; !ff_board_is_over(board);) {
        const uint64_t moves = ff_board_moves(board);
        if (!ff_positions_reserve(out, 64)) return false;
        if (!moves || ff_ply(board) < opening)
            board = ff_board_play(board, moves ? ff_random_bit(&random, moves) : FF_PASS);
        else
            board = study(self, board, &random, out);
    }
    return true;
}

static ff_error *fill_slices(void *context, int thread) {
    lesson *self = context;
    for (uint64_t slice = (uint64_t)thread; slice < SLICES; slice += (uint64_t)self->job->threads) {
        self->slices[slice].count = 0;
        for (uint64_t game = slice; game < self->games; game += SLICES)
            if (!study_game(self, self->first + game, &self->slices[slice])) return FF_NO_MEMORY();
    }
    return NULL;
}

static ff_error *prepare_round(lesson *self, uint64_t first, uint64_t games) {
    self->first = first;
    self->games = games;
    FF_TRY(ff_parallel(self->job->threads, fill_slices, self));
    self->examples.count = 0;
    for (const ff_positions *slice = self->slices; slice < self->slices + SLICES; slice++) {
        if (!ff_positions_reserve(&self->examples, slice->count)) return FF_NO_MEMORY();
        for (size_t i = 0; i < slice->count; i++)
            self->examples.rows[self->examples.count++] = slice->rows[i];
    }
    return NULL;
}

static double rate_at(double done) {
    return RATE * fmax(0.02, 1 - done);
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
        FF_TRY(ff_trainer_weights(trainer, job->threads, &self->copy));
        FF_TRY(prepare_round(self, first, end - first));
        const ff_pass pass = {.rate_begin = rate_at((double)first / total),
                              .rate_end = rate_at((double)end / total),
                              .seed = ff_mix(job->seed) + first,
                              .threads = job->threads};
        double rmse = 0;
        FF_TRY(ff_trainer_pass(trainer, self->examples.rows, self->examples.count, &pass, &rmse));
        if (!isfinite(rmse)) return FF_FAIL("the fit diverged; try another --seed");
    }
    return NULL;
}

ff_error *ff_distill(const ff_weights *source, const ff_model *model, const ff_distillation *job,
                     ff_weights **out) {
    *out = NULL;
    ff_trainer *trainer = NULL;
    FF_TRY(ff_trainer_new(model, job->seed, &trainer));
    lesson current = {.source = source, .job = job};
    ff_error *error = run_rounds(&current, trainer);
    if (!error) error = ff_trainer_weights(trainer, job->threads, &current.copy);
    if (error)
        ff_weights_free(current.copy);
    else
        *out = current.copy;
    for (int slice = 0; slice < SLICES; slice++) free(current.slices[slice].rows);
    free(current.examples.rows);
    ff_trainer_free(trainer);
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
