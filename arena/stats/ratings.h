/* Bradley-Terry ratings, in Elo, with the last player at 0. */
#pragma once
#include "arena/stats/tally.h"
#include "base/error.h"

enum { FF_MAX_RATED = 64 }; /* players; each has a bit in a 64-bit set */

typedef struct {
    int count;
    double points[FF_MAX_RATED][FF_MAX_RATED]; /* what one player took from another */
} ff_cross_table;

/* Returns whether a virtual draw had to be added to each pairing, to keep the ratings finite.
 * If some players never met the rest, all ratings are NAN. */
bool ff_ratings_fit(const ff_cross_table *table, double *ratings);

/* A tournament's games, by the opening that they were played from. */
typedef struct {
    int player_count;
    int64_t openings;
    void (*add_opening)(const void *context, int64_t opening, ff_cross_table *table);
    const void *context;
} ff_rated_games;

/* Each player's interval, from resampling whole openings. The values are left undefined. */
FF_CHECKED ff_error *ff_ratings_resample(const ff_rated_games *games, ff_estimate *ratings);
