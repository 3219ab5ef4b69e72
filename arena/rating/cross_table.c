#include "arena/stats/ratings.h"
#include "base/memory.h"
#include "base/random.h"
#include <math.h>

enum { RESAMPLES = 1000, RESAMPLES_IN_A_TAIL = 25, MAX_ROUNDS = 100000 };
#define SETTLED_CHANGE 1e-10    /* of a strength, relative to it */
#define LEAST_INTERVAL_ELO 1e-6 /* a narrower one only shows that all openings ended alike */

static double points_of(const ff_cross_table *table, int i, int j, bool virtual_draws) {
    const bool met = table->points[i][j] + table->points[j][i] > 0;
    return table->points[i][j] + (virtual_draws && met ? 0.5 : 0);
}

/* Whether a chain of players, each taking points from the next, leads from anyone to anyone. */
static bool is_connected(const ff_cross_table *table, bool virtual_draws) {
    uint64_t reach[FF_MAX_RATED] = {0};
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
    double strengths[FF_MAX_RATED] = {0};
    for (int i = 0; i < table->count; i++) strengths[i] = comparable ? 1 : NAN;
    for (int round = 0; comparable && round < MAX_ROUNDS; round++)
        if (improve(table, virtual_draws, strengths) < SETTLED_CHANGE) break;
    for (int i = 0; i < table->count; i++)
        ratings[i] = FF_ELO_PER_DECADE * log10(strengths[i] / strengths[table->count - 1]);
    return virtual_draws && comparable;
}

static int compare_reals(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

ff_error *ff_ratings_resample(const ff_rated_games *games, ff_estimate *ratings) {
    const int players = games->player_count;
    for (int i = 0; i < players; i++) ratings[i] = FF_NO_ESTIMATE;
    if (games->openings < 2) return NULL;
    FF_SCOPED double *samples = FF_OWN(malloc(sizeof *samples * RESAMPLES * players));
    if (!samples) return FF_NO_MEMORY();
    for (int sample = 0; sample < RESAMPLES; sample++) {
        ff_random random = ff_random_stream(0, (uint64_t)sample);
        ff_cross_table table = {.count = players};
        for (int64_t i = 0; i < games->openings; i++) {
            const uint64_t drawn = ff_random_below(&random, (uint64_t)games->openings);
            games->add_opening(games->context, (int64_t)drawn, &table);
        }
        double fitted[FF_MAX_RATED] = {0};
        ff_ratings_fit(&table, fitted);
        for (int i = 0; i < players; i++) samples[i * RESAMPLES + sample] = fitted[i];
    }
    for (int i = 0; i < players; i++) {
        double *own = samples + i * RESAMPLES;
        qsort(own, RESAMPLES, sizeof *own, compare_reals);
        const double low = own[RESAMPLES_IN_A_TAIL];
        const double high = own[RESAMPLES - 1 - RESAMPLES_IN_A_TAIL];
        if (high - low < LEAST_INTERVAL_ELO) continue;
        ratings[i].low = low;
        ratings[i].high = high;
    }
    return NULL;
}
