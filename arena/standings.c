#include "arena/standings.h"
#include <stdlib.h>
#include <string.h>

const ff_pairing *ff_standings_pairing(const ff_standings *standings, int a, int b) {
    const int number = standings->pairing_numbers[a][b];
    return number ? &standings->pairings[number - 1] : NULL;
}

static ff_pairing *find_or_add_pairing(ff_standings *standings, int first, int second) {
    if (!standings->pairing_numbers[first][second]) {
        standings->pairings[standings->pairing_count++] =
            (ff_pairing){.first = first, .second = second};
        standings->pairing_numbers[first][second] = (int16_t)standings->pairing_count;
        standings->pairing_numbers[second][first] = (int16_t)standings->pairing_count;
    }
    return &standings->pairings[standings->pairing_numbers[first][second] - 1];
}

static void allow_pairings(ff_standings *standings, const ff_match *match) {
    for (int first = 0; first < (match->gauntlet ? 1 : match->player_count); first++)
        for (int second = first + 1; second < match->player_count; second++)
            if (!match->players[first].gone && !match->players[second].gone)
                find_or_add_pairing(standings, first, second)->allowed = true;
}

ff_error *ff_standings_new(const ff_match *match, ff_standings **out) {
    ff_standings *standings = calloc(1, sizeof *standings);
    *out = standings;
    if (!standings) return FF_NO_MEMORY();
    standings->anchor = match->player_count - 1;
    for (int i = 0; i < match->player_count; i++) {
        ff_standing *standing = &standings->standings[standings->player_count++];
        *standing = (ff_standing){.absent = match->players[i].gone, .rating = FF_NO_ESTIMATE};
        FF_TRY(ff_entrant_from_player(&match->players[i], &standing->player));
    }
    allow_pairings(standings, match);
    const int chosen = match->opponents * match->player_count;
    const bool chooses = chosen && chosen < standings->pairing_count;
    standings->scheduled = match->pairs * (chooses ? chosen : standings->pairing_count);
    if (match->pairs < 1 || standings->scheduled > FF_MAX_PAIRS)
        return FF_USAGE("a match has from 1 to %d pairs in all; change --pairs", FF_MAX_PAIRS);
    return match->sprt ? ff_sprt_test(match->sprt, &(ff_tally){0}, &standings->sprt) : NULL;
}

void ff_standings_free(ff_standings *standings) {
    if (!standings) return;
    for (int i = 0; i < standings->player_count; i++)
        ff_entrant_free(&standings->standings[i].player);
    free(standings->results);
    ff_hash_set_free(&standings->games);
    free(standings);
}

void ff_standings_add_absent(ff_standings *standings, const ff_entrant *player) {
    standings->standings[standings->player_count++] =
        (ff_standing){.player = ff_entrant_copy(player), .absent = true, .rating = FF_NO_ESTIMATE};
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

static ff_error *keep_result(ff_standings *standings, const ff_pair_result *pair,
                             const ff_tally *tally) {
    if ((size_t)standings->pairs == standings->result_capacity) {
        const size_t capacity = 2 * standings->result_capacity + 1;
        ff_rated_result *results = realloc(standings->results, capacity * sizeof *results);
        if (!results) return FF_NO_MEMORY();
        standings->results = results;
        standings->result_capacity = capacity;
    }
    standings->results[standings->pairs] =
        (ff_rated_result){.first = pair->players[0],
                          .second = pair->players[1],
                          .opening = (uint64_t)pair->opening,
                          .games = 2,
                          .points = (double)tally->wins + (double)tally->draws / 2};
    return NULL;
}

ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                           const ff_pair_result *pair) {
    const int *players = pair->players;
    const ff_tally tallies[2] = {tally_of(pair, 1), tally_of(pair, -1)};
    if (standings->player_count > 2) FF_TRY(keep_result(standings, pair, &tallies[0]));
    for (int i = 0; i < 2; i++) {
        FF_TRY(ff_hash_set_add(&standings->games, pair->games[i].hash, NULL));
        add_game(standings, 2 * standings->pairs + i + 1, players[i], players[!i], &pair->games[i]);
        ff_tally_merge(&standings->standings[players[i]].tally, &tallies[i]);
    }
    const bool swapped = players[0] > players[1];
    ff_pairing *pairing = find_or_add_pairing(standings, players[swapped], players[!swapped]);
    ff_tally_merge(&pairing->tally, &tallies[swapped]);
    standings->pairs++;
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
            !standing->absent &&
            ff_too_many_failures(ff_standing_failures(standing),
                                 2 * ff_tally_pairs(&standing->tally), match->max_faults, final);
    }
    if (standings->has_faulty_player) standings->sprt.verdict = FF_UNDECIDED;
}

ff_rating_input ff_standings_rating_input(ff_standings *standings) {
    return (ff_rating_input){.player_count = standings->player_count,
                             .results = standings->results,
                             .count = standings->results ? (size_t)standings->pairs : 0,
                             .anchors = &standings->anchor,
                             .anchor_count = 1};
}

ff_error *ff_standings_rate(ff_standings *standings) {
    ff_standing *all = standings->standings;
    if (standings->player_count == 2) {
        all[0].rating = ff_tally_figures_of(&all[0].tally).elo;
    } else {
        const ff_rating_input input = ff_standings_rating_input(standings);
        ff_rating ratings[FF_MAX_PLAYERS];
        FF_TRY(ff_ratings_compute(&input, ratings));
        for (int i = 0; i < standings->player_count; i++) {
            if (ratings[i].group != ratings[standings->anchor].group) continue;
            all[i].rating = ratings[i].elo;
            standings->virtual_draws |= ratings[i].virtual_draws;
        }
    }
    all[standings->anchor].rating = (ff_estimate){.value = 0, .low = NAN, .high = NAN};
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
