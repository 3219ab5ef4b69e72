#include "arena/standings.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

ff_error *ff_standings_new(const ff_match *match, ff_standings **out) {
    ff_standings *standings = calloc(1, sizeof *standings);
    if (!standings) return FF_NO_MEMORY();
    *out = standings;
    for (int first = 0; first < (match->gauntlet ? 1 : match->player_count); first++)
        for (int second = first + 1; second < match->player_count; second++)
            standings->pairings[standings->pairing_count++] =
                (ff_pairing){.first = first, .second = second};
    for (int i = 0; i < match->player_count; i++)
        standings->standings[i].rating = (ff_estimate){NAN, NAN, NAN};
    standings->scheduled = match->pairs * standings->pairing_count;
    if (standings->scheduled < 1 || standings->scheduled > FF_MAX_PAIRS)
        return FF_USAGE("a match has from 1 to %d pairs in all; change --pairs", FF_MAX_PAIRS);
    standings->half_points = calloc((size_t)standings->scheduled, 1);
    if (!standings->half_points) return FF_NO_MEMORY();
    return match->sprt ? ff_sprt_test(match->sprt, &(ff_tally){0}, &standings->sprt) : NULL;
}

void ff_standings_free(ff_standings *standings) {
    if (!standings) return;
    free(standings->half_points);
    ff_hash_set_free(&standings->games);
    free(standings);
}

static void add_game(ff_standings *standings, int64_t number, int black, int white,
                     const ff_game_result *game) {
    for (int colour = FF_BLACK; colour <= FF_WHITE; colour++) {
        ff_effort *effort = &standings->standings[colour == FF_BLACK ? black : white].effort;
        effort->moves += game->effort[colour].moves;
        effort->nodes += game->effort[colour].nodes;
        effort->seconds += game->effort[colour].seconds;
    }
    standings->adjudication_seconds += game->adjudication_seconds;
    if (!game->fault) return;
    const int loser = game->margin < 0 ? black : white;
    standings->standings[loser].forfeits[game->fault]++;
    if (standings->forfeit_count++ >= FF_FORFEITS_KEPT) return;
    ff_forfeit *kept = &standings->forfeits[standings->forfeit_count - 1];
    *kept = (ff_forfeit){.game = number, .player = loser, .fault = game->fault};
    memcpy(kept->detail, game->detail, sizeof kept->detail);
}

/* `sign` is 1 for Black's side and -1 for White's. */
static ff_outcome outcome(const ff_game_result *game, int sign) {
    return (ff_outcome){sign * game->margin, game->fault != FF_NO_FAULT};
}

ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                           const ff_pair_result *pair) {
    const ff_game_result *games = pair->games;
    for (int i = 0; i < 2; i++) FF_TRY(ff_hash_set_add(&standings->games, games[i].hash, NULL));
    ff_pairing *pairing = &standings->pairings[standings->pairs % standings->pairing_count];
    add_game(standings, 2 * standings->pairs + 1, pairing->first, pairing->second, &games[0]);
    add_game(standings, 2 * standings->pairs + 2, pairing->second, pairing->first, &games[1]);
    ff_tally one = {0};
    ff_tally_add_pair(&one, outcome(&games[0], 1), outcome(&games[1], -1));
    ff_tally_merge(&pairing->tally, &one);
    ff_tally_merge(&standings->standings[pairing->first].tally, &one);
    ff_tally_add_pair(&standings->standings[pairing->second].tally, outcome(&games[0], -1),
                      outcome(&games[1], 1));
    standings->half_points[standings->pairs++] = (uint8_t)(2 * one.wins + one.draws);
    return match->sprt ? ff_sprt_test(match->sprt, &pairing->tally, &standings->sprt) : NULL;
}

bool ff_standings_finished(const ff_standings *standings) {
    return standings->pairs >= standings->scheduled || standings->sprt.verdict != FF_UNDECIDED;
}

double ff_standings_search_seconds(const ff_standings *standings) {
    double seconds = 0;
    for (int i = 0; i < FF_MAX_PLAYERS; i++) seconds += standings->standings[i].effort.seconds;
    return seconds;
}
