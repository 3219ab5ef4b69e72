#include "arena/stats/ratings.h"
#include "base/memory.h"
#include "base/random.h"
#include <math.h>

enum { RESAMPLES = 1000, MAX_ROUNDS = 100000 };

static double points_of(const ff_cross_table *table, int i, int j, bool virtual_draws) {
    const bool met = table->points[i][j] + table->points[j][i] > 0;
    return table->points[i][j] + (virtual_draws && met ? 0.5 : 0);
}

/* Whether a chain of players, each taking points from the next, leads from anyone to anyone. */
static bool is_connected(const ff_cross_table *table, bool virtual_draws) {
    uint64_t reach[FF_MAX_PLAYERS] = {0};
    for (int i = 0; i < table->count; i++)
        for (int j = 0; j < table->count; j++)
            reach[i] |= (uint64_t)(i == j || points_of(table, i, j, virtual_draws) > 0) << j;
    for (int via = 0; via < table->count; via++)
        for (int i = 0; i < table->count; i++)
            if (reach[i] >> via & 1) reach[i] |= reach[via];
    for (int i = 0; i < table->count; i++)
        if (__builtin_popcountll(reach[i]) != table->count) return false;
    return true;
}

/* One sweep of Newman's iteration, which has the same fixed point as the classic one and reaches
 * it far sooner. Returns the largest relative change. */
static double improve(const ff_cross_table *table, bool virtual_draws, double *strengths) {
    double moved = 0;
    for (int i = 0; i < table->count; i++) {
        double won = 0, lost = 0;
        for (int j = 0; j < table->count; j++) {
            const double both = strengths[i] + strengths[j];
            won += points_of(table, i, j, virtual_draws) * strengths[j] / both;
            lost += points_of(table, j, i, virtual_draws) / both;
        }
        moved = fmax(moved, fabs(won / lost / strengths[i] - 1));
        strengths[i] = won / lost;
    }
    return moved;
}

bool ff_ratings_fit(const ff_cross_table *table, double *ratings) {
    const bool virtual_draws = !is_connected(table, false);
    const bool comparable = is_connected(table, true);
    double strengths[FF_MAX_PLAYERS] = {0};
    for (int i = 0; i < table->count; i++) strengths[i] = comparable ? 1 : NAN;
    for (int round = 0; comparable && round < MAX_ROUNDS; round++)
        if (improve(table, virtual_draws, strengths) < 1e-10) break;
    for (int i = 0; i < table->count; i++)
        ratings[i] = 400 * log10(strengths[i] / strengths[table->count - 1]);
    return virtual_draws && comparable;
}

/* Adds `count` pairs of the schedule, from the start of an opening on. */
static void add_pairs(ff_cross_table *table, const ff_standings *standings, int64_t opening,
                      int64_t count) {
    const uint8_t *half_points = standings->half_points + opening * standings->pairing_count;
    for (int64_t k = 0; k < count; k++) {
        const ff_pairing *pairing = &standings->pairings[k % standings->pairing_count];
        table->points[pairing->first][pairing->second] += half_points[k] / 2.0;
        table->points[pairing->second][pairing->first] += 2 - half_points[k] / 2.0;
    }
}

static int compare_reals(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static ff_error *add_intervals(ff_standings *standings, int player_count, int64_t openings) {
    FF_SCOPED double *samples = FF_OWN(malloc(sizeof *samples * RESAMPLES * player_count));
    if (!samples) return FF_NO_MEMORY();
    for (int sample = 0; sample < RESAMPLES; sample++) {
        ff_random random = ff_random_stream(0, (uint64_t)sample);
        ff_cross_table table = {.count = player_count};
        for (int64_t i = 0; i < openings; i++)
            add_pairs(&table, standings, (int64_t)ff_random_below(&random, (uint64_t)openings),
                      standings->pairing_count);
        double ratings[FF_MAX_PLAYERS] = {0};
        ff_ratings_fit(&table, ratings);
        for (int i = 0; i < player_count; i++) samples[i * RESAMPLES + sample] = ratings[i];
    }
    for (int i = 0; i < player_count; i++) {
        double *own = samples + i * RESAMPLES;
        qsort(own, RESAMPLES, sizeof *own, compare_reals);
        const double low = own[RESAMPLES / 40], high = own[RESAMPLES - 1 - RESAMPLES / 40];
        if (high - low < 1e-6) continue;
        standings->standings[i].rating.low = low;
        standings->standings[i].rating.high = high;
    }
    return NULL;
}

ff_error *ff_standings_rate(ff_standings *standings, int player_count) {
    if (player_count == 2) {
        standings->standings[0].rating = ff_tally_figures_of(&standings->pairings[0].tally).elo;
        standings->standings[1].rating.value = 0;
        return NULL;
    }
    ff_cross_table table = {.count = player_count};
    add_pairs(&table, standings, 0, standings->pairs);
    double ratings[FF_MAX_PLAYERS] = {0};
    standings->virtual_draws = ff_ratings_fit(&table, ratings);
    for (int i = 0; i < player_count; i++) standings->standings[i].rating.value = ratings[i];
    const int64_t openings = standings->pairs / standings->pairing_count;
    return openings < 2 ? NULL : add_intervals(standings, player_count, openings);
}
