#include "arena/saved/result.h"
#include "arena/standings.h"
#include "arena/words.h"
#include "base/file.h"
#include "base/json/json.h"
#include "exchange/weights_file.h"
#include <inttypes.h>
#include <math.h>

static json_t *real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *unless_zero(double value) {
    return value > 0 ? json_real(value) : json_null();
}

static json_t *count_unless_zero(int64_t count) {
    return count ? json_integer(count) : json_null();
}

static json_t *printable(const char *text) {
    char clean[FF_PATH_MAX];
    if (text) ff_copy_printable(clean, sizeof clean, text);
    return text ? json_string(clean) : json_null();
}

static void set_estimate(json_t *object, const char *key, ff_estimate estimate) {
    char name[48];
    json_object_set_new(object, key, real(estimate.value));
    snprintf(name, sizeof name, "%s_low", key);
    json_object_set_new(object, name, real(estimate.low));
    snprintf(name, sizeof name, "%s_high", key);
    json_object_set_new(object, name, real(estimate.high));
}

static json_t *with_tally(json_t *object, const ff_tally *tally) {
    const ff_tally_figures summary = ff_tally_figures_of(tally);
    const int64_t *n = tally->pentanomial, pairs = ff_tally_pairs(tally);
    json_object_update_new(object,
                           json_pack("{sIsIsIsIsIs[IIIII]}", "games", 2 * pairs, "pairs", pairs,
                                     "wins", tally->wins, "draws", tally->draws, "losses",
                                     tally->losses, "pentanomial", n[0], n[1], n[2], n[3], n[4]));
    set_estimate(object, "score", summary.score);
    set_estimate(object, "elo", summary.elo);
    set_estimate(object, "nelo", summary.normalized_elo);
    set_estimate(object, "discs", summary.discs);
    json_object_update_new(object, json_pack("{sosbsI}", "los", real(summary.los), "elo_clamped",
                                             summary.clamped, "pairs_without_discs",
                                             pairs - tally->margin_pairs));
    return object;
}

static json_t *player_settings(const ff_player *player) {
    const ff_limits *limits = &player->limits;
    const bool own = player->weights;
    return json_pack("{ss ss so so so so so so so so so so}", "name", player->name, "kind",
                     ff_player_kind_name(player->kind), "source", printable(player->source), "dir",
                     printable(player->folder), "hash",
                     own ? ff_hash_to_json(ff_weights_hash(player->weights)) : json_null(), "depth",
                     count_unless_zero(limits->depth), "nodes",
                     count_unless_zero((int64_t)limits->nodes), "movetime",
                     unless_zero(1000 * limits->movetime), "clock", unless_zero(limits->clock),
                     "increment", unless_zero(limits->increment), "exact",
                     own ? json_integer(player->exact) : json_null(), "probcut",
                     own ? json_boolean(player->probcut) : json_null());
}

static json_t *player_json(const ff_player *player, const ff_standing *standing) {
    json_t *object = player_settings(player), *forfeits = json_object();
    for (ff_fault fault = FF_NO_FAULT + 1; fault < FF_FAULTS; fault++)
        if (standing->forfeits[fault])
            json_object_set_new(forfeits, ff_fault_name(fault),
                                json_integer(standing->forfeits[fault]));
    const ff_effort *effort = &standing->effort;
    const double moves = effort->moves ? (double)effort->moves : NAN;
    json_object_update_new(
        object,
        json_pack("{sIsosIsososo}", "games", 2 * ff_tally_pairs(&standing->tally), "score",
                  real(ff_tally_figures_of(&standing->tally).score.value), "moves", effort->moves,
                  "seconds_per_move", real(effort->seconds / moves), "nodes_per_move",
                  unless_zero((double)effort->nodes / moves), "forfeits", forfeits));
    set_estimate(object, "rating", standing->rating);
    return object;
}

static json_t *sprt_settings(const ff_sprt *sprt) {
    if (!sprt) return json_null();
    return json_pack("{sfsfsfsfss}", "elo0", sprt->elo0, "elo1", sprt->elo1, "alpha", sprt->alpha,
                     "beta", sprt->beta, "model", sprt->normalized ? "normalized" : "logistic");
}

static json_t *sprt_json(const ff_sprt *sprt, const ff_sprt_state *state) {
    json_t *object = sprt_settings(sprt);
    if (sprt)
        json_object_update_new(object, json_pack("{sfsfsfss}", "llr", state->llr, "lower",
                                                 state->lower, "upper", state->upper, "verdict",
                                                 ff_verdict_name(state->verdict)));
    return object;
}

static json_t *lists_json(const ff_match *match, const ff_standings *standings) {
    json_t *players = json_array(), *pairings = json_array(), *forfeits = json_array();
    for (int i = 0; i < match->player_count; i++)
        json_array_append_new(players, player_json(&match->players[i], &standings->standings[i]));
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        json_t *names = json_pack("{ssss}", "first", match->players[pairing->first].name, "second",
                                  match->players[pairing->second].name);
        json_array_append_new(pairings, with_tally(names, &pairing->tally));
    }
    for (int i = 0; i < standings->forfeit_count && i < FF_FORFEITS_KEPT; i++) {
        const ff_forfeit *forfeit = &standings->forfeits[i];
        json_array_append_new(forfeits,
                              json_pack("{sIssssss}", "game", forfeit->game, "player",
                                        match->players[forfeit->player].name, "cause",
                                        ff_fault_name(forfeit->fault), "detail", forfeit->detail));
    }
    return json_pack("{sososo}", "players", players, "pairings", pairings, "forfeits", forfeits);
}

json_t *ff_match_result_json(const ff_match *match, const ff_standings *standings) {
    json_t *object = json_pack("{sssi}", "format", FF_RESULT_FORMAT, "version", FF_RESULT_VERSION);
    with_tally(object, &standings->standings[0].tally);
    json_object_update_new(
        object,
        json_pack("{sI sI sI sb so si si sf sf sf sb}", "games", 2 * standings->pairs, "pairs",
                  standings->pairs, "distinct_games", (int64_t)standings->games.count, "finished",
                  ff_standings_finished(standings), "sprt",
                  sprt_json(match->sprt, &standings->sprt), "adjudicate", match->adjudicate,
                  "threads", match->threads, "search_seconds",
                  ff_standings_search_seconds(standings), "adjudication_seconds",
                  standings->adjudication_seconds, "wall_seconds", standings->wall_seconds,
                  "virtual_draws", standings->virtual_draws));
    json_object_update_new(object, lists_json(match, standings));
    return object;
}

json_t *ff_match_settings_json(const ff_match *match) {
    json_t *object =
        json_pack("{sisbsosiso}", "players", match->player_count, "gauntlet", match->gauntlet,
                  "openings", ff_hash_to_json(ff_openings_hash(match->openings)), "adjudicate",
                  match->adjudicate, "sprt", sprt_settings(match->sprt));
    for (int i = 0; i < match->player_count; i++) {
        json_t *player = player_settings(&match->players[i]), *value = NULL;
        const char *key = NULL;
        json_object_foreach(player, key, value) {
            char name[48];
            snprintf(name, sizeof name, "player %d %s", i + 1, key);
            json_object_set(object, name, value);
        }
        json_decref(player);
    }
    return object;
}
