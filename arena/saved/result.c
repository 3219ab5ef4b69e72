#include "arena/saved/result.h"
#include "arena/words.h"
#include "base/file.h"
#include "base/json/changes.h"
#include "base/json/json.h"
#include "base/memory.h"

enum { KEY_SIZE = 128 };

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static json_t *real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *unless_zero(double value) {
    return value > 0 ? json_real(value) : json_null();
}

void ff_json_set_estimate(json_t *object, const char *key, ff_estimate estimate) {
    char name[KEY_SIZE];
    set(object, key, real(estimate.value));
    snprintf(name, sizeof name, "%s_low", key);
    set(object, name, real(estimate.low));
    snprintf(name, sizeof name, "%s_high", key);
    set(object, name, real(estimate.high));
}

static void set_tally(json_t *object, const ff_tally *tally) {
    const ff_tally_figures figures = ff_tally_figures_of(tally);
    const int64_t pairs = ff_tally_pairs(tally);
    json_t *pentanomial = json_array();
    for (int i = 0; i < FF_PAIR_RESULTS; i++)
        json_array_append_new(pentanomial, json_integer(tally->pentanomial[i]));
    set(object, "games", json_integer(2 * pairs));
    set(object, "pairs", json_integer(pairs));
    set(object, "wins", json_integer(tally->wins));
    set(object, "draws", json_integer(tally->draws));
    set(object, "losses", json_integer(tally->losses));
    set(object, "pentanomial", pentanomial);
    ff_json_set_estimate(object, "score", figures.score);
    ff_json_set_estimate(object, "elo", figures.elo);
    ff_json_set_estimate(object, "nelo", figures.normalized_elo);
    ff_json_set_estimate(object, "discs", figures.discs);
    set(object, "los", real(figures.los));
    set(object, "elo_clamped", json_boolean(figures.clamped));
    set(object, "pairs_without_discs", json_integer(pairs - tally->margin_pairs));
}

static json_t *forfeit_counts(const ff_standing *standing) {
    json_t *counts = json_object();
    for (ff_fault fault = FF_NO_FAULT + 1; fault < FF_FAULTS; fault++)
        if (standing->forfeits[fault])
            set(counts, ff_fault_name(fault), json_integer(standing->forfeits[fault]));
    return counts;
}

static json_t *player_json(const ff_standing *standing) {
    const ff_effort *effort = &standing->effort;
    const double moves = effort->moves ? (double)effort->moves : NAN;
    const int64_t games = 2 * ff_tally_pairs(&standing->tally);
    json_t *object = json_copy(standing->player.settings);
    set(object, "absent", json_boolean(standing->absent));
    set(object, "games", json_integer(games));
    set(object, "score", real(ff_tally_figures_of(&standing->tally).score.value));
    set(object, "moves", json_integer(effort->moves));
    set(object, "seconds_per_move", real(effort->seconds / moves));
    set(object, "longest_move_seconds", unless_zero(effort->longest_seconds));
    set(object, "seconds_per_game", real(effort->seconds / (double)games));
    set(object, "nodes_per_move", unless_zero((double)effort->nodes / moves));
    set(object, "forfeits", forfeit_counts(standing));
    ff_json_set_estimate(object, "rating", standing->rating);
    return object;
}

static json_t *sprt_settings(const ff_sprt *sprt) {
    if (!sprt) return json_null();
    return json_pack("{sf sf sf sf ss}", "elo0", sprt->elo0, "elo1", sprt->elo1, "alpha",
                     sprt->alpha, "beta", sprt->beta, "model",
                     sprt->normalized ? "normalized" : "logistic");
}

static json_t *sprt_json(const ff_sprt *sprt, const ff_sprt_state *state) {
    json_t *object = sprt_settings(sprt);
    if (!sprt) return object;
    set(object, "llr", real(state->llr));
    set(object, "lower", real(state->lower));
    set(object, "upper", real(state->upper));
    set(object, "verdict", json_string(ff_verdict_name(state->verdict)));
    return object;
}

static json_t *players_json(const ff_standings *standings) {
    json_t *players = json_array();
    for (int i = 0; i < standings->player_count; i++)
        json_array_append_new(players, player_json(&standings->standings[i]));
    return players;
}

static const char *name_of(const ff_standings *standings, int player) {
    return standings->standings[player].player.name;
}

static json_t *pairings_json(const ff_match *match, const ff_standings *standings) {
    json_t *pairings = json_array();
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        if (match->opponents && !ff_tally_pairs(&pairing->tally)) continue;
        json_t *object = json_pack("{ss ss}", "first", name_of(standings, pairing->first), "second",
                                   name_of(standings, pairing->second));
        set_tally(object, &pairing->tally);
        json_array_append_new(pairings, object);
    }
    return pairings;
}

static json_t *forfeits_json(const ff_standings *standings) {
    json_t *forfeits = json_array();
    for (int i = 0; i < standings->forfeit_count && i < FF_FORFEITS_KEPT; i++) {
        const ff_forfeit *forfeit = &standings->forfeits[i];
        json_t *object = json_object();
        set(object, "game", json_integer(forfeit->game));
        set(object, "player", json_string(name_of(standings, forfeit->player)));
        set(object, "cause", json_string(ff_fault_name(forfeit->fault)));
        set(object, "detail", json_string(forfeit->detail));
        json_array_append_new(forfeits, object);
    }
    return forfeits;
}

/* Earlier builds of an opponent are not pooled with the one that was asked about. */
static ff_tally first_players_tally(const ff_match *match, const ff_standings *standings) {
    ff_tally tally = {0};
    for (int i = 1; i < match->player_count; i++) {
        const ff_pairing *pairing = ff_standings_pairing(standings, 0, i);
        if (pairing) ff_tally_merge(&tally, &pairing->tally);
    }
    return tally;
}

json_t *ff_match_result_json(const ff_match *match, const ff_standings *standings) {
    json_t *object = json_pack("{ss si}", "format", FF_RESULT_FORMAT, "version", FF_RESULT_VERSION);
    const ff_tally first = first_players_tally(match, standings);
    set_tally(object, &first);
    set(object, "games", json_integer(2 * standings->pairs));
    set(object, "pairs", json_integer(standings->pairs));
    set(object, "distinct_games", json_integer((json_int_t)standings->games.count));
    set(object, "finished", json_boolean(ff_standings_finished(standings)));
    set(object, "too_many_faults", json_boolean(standings->has_faulty_player));
    set(object, "sprt", sprt_json(match->sprt, &standings->sprt));
    set(object, "adjudicate", json_integer(match->adjudicate));
    set(object, "threads",
        json_integer(match->cluster ? match->cluster->all_threads : match->threads));
    set(object, "search_seconds", real(ff_standings_search_seconds(standings)));
    set(object, "adjudication_seconds", real(standings->adjudication_seconds));
    set(object, "wall_seconds", real(standings->wall_seconds));
    set(object, "virtual_draws", json_boolean(standings->virtual_draws));
    set(object, "players", players_json(standings));
    set(object, "pairings", pairings_json(match, standings));
    set(object, "forfeits", forfeits_json(standings));
    return object;
}

static void add_player_settings(json_t *object, int number, const ff_player *player) {
    json_auto_t *settings = ff_player_settings_json(player);
    static const char *const unlisted[] = {"program_hash", "book", "book_hash", "book_loss"};
    for (size_t i = 0; i < FF_COUNT(unlisted); i++) json_object_del(settings, unlisted[i]);
    if (!player->weights)
        set(settings, "program", ff_file_setting(player->source, player->program.hash));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, key, value) {
        char name[KEY_SIZE];
        snprintf(name, sizeof name, "player %d %s", number, key);
        json_object_set(object, name, value);
    }
}

json_t *ff_match_conditions_json(const ff_match *match) {
    return json_pack("{so si so}", "openings", ff_hash_to_json(ff_openings_hash(match->openings)),
                     "adjudicate", match->adjudicate, "sprt", sprt_settings(match->sprt));
}

json_t *ff_match_settings_json(const ff_match *match) {
    json_t *object = json_object();
    set(object, "players", json_integer(match->player_count));
    set(object, "gauntlet", json_boolean(match->gauntlet));
    json_object_update_new(object, ff_match_conditions_json(match));
    for (int i = 0; i < match->player_count; i++)
        add_player_settings(object, i + 1, &match->players[i]);
    return object;
}
