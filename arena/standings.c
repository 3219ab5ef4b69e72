#include "arena/standings.h"
#include "arena/stats/ratings.h"
#include <stdlib.h>
#include <string.h>

_Static_assert((int)FF_MAX_PLAYERS <= (int)FF_MAX_RATED, "every player can be rated");

int ff_list_pairings(int player_count, bool gauntlet, ff_pairing pairings[FF_MAX_PAIRINGS]) {
    int count = 0;
    for (int first = 0; first < (gauntlet ? 1 : player_count); first++)
        for (int second = first + 1; second < player_count; second++)
            pairings[count++] = (ff_pairing){.first = first, .second = second};
    return count;
}

ff_error *ff_standings_new(const ff_match *match, ff_standings **out) {
    ff_standings *standings = calloc(1, sizeof *standings);
    if (!standings) return FF_NO_MEMORY();
    *out = standings;
    standings->pairing_count =
        ff_list_pairings(match->player_count, match->gauntlet, standings->pairings);
    for (int i = 0; i < match->player_count; i++) standings->standings[i].rating = FF_NO_ESTIMATE;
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
    ff_effort_add(&standings->standings[black].effort, &game->effort[FF_BLACK]);
    ff_effort_add(&standings->standings[white].effort, &game->effort[FF_WHITE]);
    standings->adjudication_seconds += game->adjudication_seconds;
    if (!game->fault) return;
    const int loser = game->margin < 0 ? black : white;
    standings->standings[loser].forfeits[game->fault]++;
    if (standings->forfeit_count++ >= FF_FORFEITS_KEPT) return;
    ff_forfeit *kept = &standings->forfeits[standings->forfeit_count - 1];
    *kept = (ff_forfeit){.game = number, .player = loser, .fault = game->fault};
    memcpy(kept->detail, game->detail, sizeof kept->detail);
}

/* `sign` is 1 for the first player's side and -1 for the second's. */
static ff_tally tally_of(const ff_pair_result *pair, int sign) {
    ff_outcome outcomes[2];
    for (int game = 0; game < 2; game++)
        outcomes[game] = (ff_outcome){.margin = sign * ff_pair_margin(pair, game),
                                      .forfeit = pair->games[game].fault != FF_NO_FAULT};
    ff_tally tally = {0};
    ff_tally_add_pair(&tally, outcomes[0], outcomes[1]);
    return tally;
}

ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                           const ff_pair_result *pair) {
    const ff_game_result *games = pair->games;
    for (int i = 0; i < 2; i++) FF_TRY(ff_hash_set_add(&standings->games, games[i].hash, NULL));
    ff_pairing *pairing = &standings->pairings[standings->pairs % standings->pairing_count];
    add_game(standings, 2 * standings->pairs + 1, pairing->first, pairing->second, &games[0]);
    add_game(standings, 2 * standings->pairs + 2, pairing->second, pairing->first, &games[1]);
    const ff_tally first = tally_of(pair, 1);
    const ff_tally second = tally_of(pair, -1);
    ff_tally_merge(&pairing->tally, &first);
    ff_tally_merge(&standings->standings[pairing->first].tally, &first);
    ff_tally_merge(&standings->standings[pairing->second].tally, &second);
    standings->half_points[standings->pairs++] = (uint8_t)(2 * first.wins + first.draws);
    return match->sprt ? ff_sprt_test(match->sprt, &pairing->tally, &standings->sprt) : NULL;
}

int64_t ff_standing_failures(const ff_standing *standing) {
    int64_t failures = 0;
    for (ff_fault fault = FF_NO_FAULT; fault < FF_FAULTS; fault++)
        if (ff_fault_is_failure(fault)) failures += standing->forfeits[fault];
    return failures;
}

void ff_standings_judge_faults(ff_standings *standings, const ff_match *match) {
    const bool final = ff_standings_played_out(standings);
    for (int i = 0; i < match->player_count && !standings->has_faulty_player; i++) {
        const ff_standing *standing = &standings->standings[i];
        standings->faulty_player = i;
        standings->has_faulty_player =
            ff_too_many_failures(ff_standing_failures(standing),
                                 2 * ff_tally_pairs(&standing->tally), match->max_faults, final);
    }
    if (standings->has_faulty_player) standings->sprt.verdict = FF_UNDECIDED;
}

/* Adds those counted pairs that were played from one opening. */
static void add_opening(const void *context, int64_t opening, ff_cross_table *table) {
    const ff_standings *standings = context;
    const int64_t first_pair = opening * standings->pairing_count;
    for (int i = 0; i < standings->pairing_count && first_pair + i < standings->pairs; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        const double points = standings->half_points[first_pair + i] / 2.0;
        table->points[pairing->first][pairing->second] += points;
        table->points[pairing->second][pairing->first] += 2 - points;
    }
}

ff_error *ff_standings_rate(ff_standings *standings, int player_count) {
    if (player_count == 2) {
        standings->standings[0].rating = ff_tally_figures_of(&standings->pairings[0].tally).elo;
        standings->standings[1].rating.value = 0;
        return NULL;
    }
    const int64_t whole_openings = standings->pairs / standings->pairing_count;
    ff_cross_table table = {.count = player_count};
    for (int64_t opening = 0; opening <= whole_openings; opening++)
        add_opening(standings, opening, &table);
    double values[FF_MAX_RATED] = {0};
    standings->virtual_draws = ff_ratings_fit(&table, values);
    ff_estimate ratings[FF_MAX_RATED];
    const ff_rated_games games = {.player_count = player_count,
                                  .openings = whole_openings,
                                  .add_opening = add_opening,
                                  .context = standings};
    FF_TRY(ff_ratings_resample(&games, ratings));
    for (int i = 0; i < player_count; i++) {
        standings->standings[i].rating = ratings[i];
        standings->standings[i].rating.value = values[i];
    }
    return NULL;
}

bool ff_standings_played_out(const ff_standings *standings) {
    return standings->pairs >= standings->scheduled || standings->sprt.verdict != FF_UNDECIDED;
}

bool ff_standings_finished(const ff_standings *standings) {
    return ff_standings_played_out(standings) && !standings->has_faulty_player;
}

double ff_standings_search_seconds(const ff_standings *standings) {
    double seconds = 0;
    for (int i = 0; i < FF_MAX_PLAYERS; i++) seconds += standings->standings[i].effort.seconds;
    return seconds;
}
