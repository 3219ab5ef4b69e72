/* Bradley-Terry ratings, in Elo, with the last player at 0. */
#pragma once
#include "arena/match.h"

typedef struct {
    int count;
    double points[FF_MAX_PLAYERS][FF_MAX_PLAYERS]; /* what one player took from another */
} ff_cross_table;

/* Returns whether a virtual draw had to be added to each pairing, to keep the ratings finite.
 * If some players never met the rest, all ratings are NAN. */
bool ff_ratings_fit(const ff_cross_table *table, double *ratings);
/* Sets each player's rating, with an interval from resampling whole openings. */
FF_CHECKED ff_error *ff_standings_rate(ff_standings *standings, int player_count);
