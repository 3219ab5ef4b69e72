#include "measure/ablation.h"
#include "arena/duel.h"
#include "base/memory.h"
#include "measure/blind.h"
#include "train/assess.h"
#include "train/game_sample.h"
#include <inttypes.h>
#include <math.h>

enum { READ_ROWS = 1 << 14, SOLVED_EMPTIES = 8 /* from which a game's result is computed */ };

/* Sums over the positions of one game. Their errors go together, so the game is the sample. */
typedef struct {
    double positions;
    double whole, blind; /* squared errors */
} game_errors;

typedef struct {
    const ff_weights *weights;
    const ff_ablation_settings *settings;
    const ff_progress *progress;
    ff_game_sample sample;
    game_errors *games;
    size_t game_count;
} ablating;

static ff_error *read_sample(ablating *self, ff_dataset *dataset) {
    const ff_ablation_settings *settings = self->settings;
    FF_SCOPED ff_position *rows = FF_OWN(malloc(READ_ROWS * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    FF_TRY(ff_game_sample_start(&self->sample, 1, settings->positions + 1, settings->seed));
    uint64_t total = 0;
    for (size_t count = 1; count; total += count) {
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        FF_TRY(ff_dataset_read(dataset, rows, READ_ROWS, &count));
        ff_game_sample_offer(&self->sample, rows, count);
        ff_progress_report(self->progress, "positions read", (double)total, 0);
    }
    if (!total) return FF_FAIL("the data holds no labelled positions; see 'data relabel'");
    if (self->sample.kept.count) return NULL;
    return FF_USAGE("no whole game was chosen within %" PRIu64 " positions; raise --positions",
                    settings->positions);
}

static bool begins_game(const ff_positions *positions, size_t index) {
    return index == 0 || positions->rows[index].game != positions->rows[index - 1].game;
}

static double squared_miss(const ff_weights *weights, const ff_position *row) {
    const double miss = ff_static_miss(weights, row);
    return miss * miss;
}

static ff_error *score_whole(ablating *self) {
    const ff_positions *positions = &self->sample.kept;
    self->games = calloc(positions->count, sizeof *self->games);
    if (!self->games) return FF_NO_MEMORY();
    for (size_t i = 0; i < positions->count; i++) {
        self->game_count += begins_game(positions, i);
        game_errors *game = &self->games[self->game_count - 1];
        game->positions++;
        game->whole += squared_miss(self->weights, &positions->rows[i]);
    }
    return NULL;
}

static void score_blind(ablating *self, const ff_weights *blind) {
    const ff_positions *positions = &self->sample.kept;
    size_t games = 0;
    for (size_t i = 0; i < positions->count; i++) {
        if (begins_game(positions, i)) self->games[games++].blind = 0;
        self->games[games - 1].blind += squared_miss(blind, &positions->rows[i]);
    }
}

static game_errors total_of(const ablating *self) {
    game_errors total = {0};
    for (size_t i = 0; i < self->game_count; i++) {
        total.positions += self->games[i].positions;
        total.whole += self->games[i].whole;
        total.blind += self->games[i].blind;
    }
    return total;
}

/* To first order, how far a game with these squared errors moves an RMSE, times all positions. */
static double pull_on(double rmse, double squared, double positions) {
    return rmse > 0 ? (squared - positions * rmse * rmse) / (2 * rmse) : 0;
}

/* Both errors are of the same games, so most of their noise cancels in each game's pull. */
static ff_estimate rmse_rise(const ablating *self) {
    const game_errors total = total_of(self);
    const double whole = sqrt(total.whole / total.positions);
    const double blind = sqrt(total.blind / total.positions);
    const double game_length = total.positions / (double)self->game_count;
    double squares = 0;
    for (const game_errors *game = self->games; game < self->games + self->game_count; game++) {
        const double pull = pull_on(blind, game->blind, game->positions) -
                            pull_on(whole, game->whole, game->positions);
        squares += pull * pull / (game_length * game_length);
    }
    const ff_estimate noise = ff_mean_estimate((int64_t)self->game_count, 0, squares);
    const double rise = blind - whole;
    return (ff_estimate){.value = rise, .low = rise + noise.low, .high = rise + noise.high};
}

static ff_error *play(const ablating *self, const ff_weights *blind, ff_estimate *elo) {
    const ff_ablation_settings *settings = self->settings;
    *elo = FF_NO_ESTIMATE;
    if (!settings->pairs) return NULL;
    const ff_duel_settings duel = {.depth = settings->depth,
                                   .adjudicate = SOLVED_EMPTIES,
                                   .reversi = settings->reversi,
                                   .pairs = settings->pairs,
                                   .threads = settings->threads};
    ff_tally tally;
    FF_TRY(ff_duel(self->weights, blind, &duel, self->progress, &tally));
    *elo = ff_tally_figures_of(&tally).elo;
    return NULL;
}

static ff_error *measure_feature(ablating *self, ff_feature_worth *worth) {
    ff_weights *blind = NULL;
    FF_TRY(ff_weights_blind(self->weights, worth->feature, &self->sample.kept, &blind));
    score_blind(self, blind);
    worth->rmse_rise = rmse_rise(self);
    ff_error *error = play(self, blind, &worth->elo);
    ff_weights_free(blind);
    return error;
}

static ff_error *measure_all(ablating *self, ff_ablation *result) {
    FF_TRY(score_whole(self));
    const game_errors total = total_of(self);
    result->positions = self->sample.kept.count;
    result->rmse = sqrt(total.whole / total.positions);
    const ff_feature_list *list = &self->weights->set->features;
    for (const ff_feature *feature = list->items; feature < list->items + list->count; feature++) {
        if (feature->kind == FF_KIND_bias) continue; /* it is its own mean */
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        ff_progress_report(self->progress, "features", result->count, list->count - 1);
        ff_feature_worth *worth = &result->features[result->count++];
        worth->feature = feature;
        FF_TRY(measure_feature(self, worth));
    }
    return NULL;
}

ff_error *ff_ablate(const ff_weights *weights, ff_dataset *dataset,
                    const ff_ablation_settings *settings, const ff_progress *progress,
                    ff_ablation *result) {
    *result = (ff_ablation){0};
    const size_t openings = ff_builtin_opening_count(settings->reversi);
    if (settings->pairs > openings)
        return FF_USAGE("--pairs is at most %zu, the number of openings", openings);
    ablating self = {.weights = weights, .settings = settings, .progress = progress};
    ff_error *error = read_sample(&self, dataset);
    if (!error) error = measure_all(&self, result);
    free(self.games);
    free(self.sample.kept.rows);
    return error;
}
