/* Counting a match's pairs. */
#pragma once
#include "arena/match.h"

/* The pairing's first player has Black in the first game and White in the second. */
typedef struct {
    ff_game_result games[2];
} ff_pair_result;

FF_CHECKED ff_error *ff_standings_new(const ff_match *match, ff_standings **out);
void ff_standings_free(ff_standings *standings);
/* Counts the schedule's next pair. */
FF_CHECKED ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                                      const ff_pair_result *pair);
/* Whether the schedule is played out, or the SPRT has decided. */
bool ff_standings_finished(const ff_standings *standings);
/* The time that all players spent choosing moves. */
double ff_standings_search_seconds(const ff_standings *standings);
