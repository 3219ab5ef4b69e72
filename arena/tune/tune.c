#include "arena/tune/tune.h"
#include "arena/saved/result.h"
#include "arena/try_out.h"
#include "arena/tune/games.h"
#include "base/memory.h"
#include "base/number.h"
#include <string.h>

enum {
    OPENINGS_PER_FRESH_ONE = 3,
    LEAST_CONFIRMING_PAIRS = 6 /* equals win fewer in a row too often, by luck */
};
enum { TUNED, START, SIDES };
#define NEAREST 0.5 /* as a rounding */

typedef struct {
    ff_player players[SIDES]; /* copies, which own nothing */
    ff_tuning_games games;
    json_t *confirmation; /* the match's result, once there is one */
} outcome;

static size_t fresh_openings(const ff_tuning *tuning) {
    return tuning->conditions->openings->count / OPENINGS_PER_FRESH_ONE;
}

static ff_error *check_request(const ff_tuning *tuning) {
    if (!fresh_openings(tuning))
        return FF_USAGE("tuning needs %d openings or more, to keep some fresh; use a longer list",
                        OPENINGS_PER_FRESH_ONE);
    for (int i = 0; i < tuning->parameter_count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        if (tuning->player->kind == FF_PLAYER_WEIGHTS && !parameter->whole)
            return FF_USAGE("our search's parameters are whole numbers; give %s no decimal point",
                            parameter->name);
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(parameter->name, tuning->parameters[earlier].name) == 0)
                return FF_USAGE("the parameter %s is given twice", parameter->name);
    }
    return NULL;
}

static ff_error *try_out(const ff_tuning *tuning, ff_player *player, const ff_progress *progress) {
    return ff_players_try_out(player, 1, tuning->conditions->openings, tuning->conditions->timeout,
                              progress);
}

/* A range that the player refuses should be an error now, and not a run of forfeits later. */
static ff_error *try_range_ends(const ff_tuning *tuning, const ff_progress *progress) {
    const ff_progress quiet = {.stop = progress ? progress->stop : NULL};
    for (int end = 0; end <= 1; end++) {
        ff_player player = *tuning->player;
        ff_spsa_point point;
        for (int i = 0; i < FF_MAX_TUNED; i++) point.at[i] = end;
        ff_error *error = ff_tuning_place_player(tuning, &point, NEAREST, &player);
        if (!error) error = try_out(tuning, &player, &quiet);
        if (error) return FF_WRAP(error, "with each parameter at its %s", end ? "MAX" : "MIN");
    }
    return NULL;
}

static ff_error *prepare(const ff_tuning *tuning, outcome *self, const ff_progress *progress) {
    FF_TRY(check_request(tuning));
    ff_player *start = &self->players[START];
    *start = *tuning->player;
    for (int i = 0; i < tuning->parameter_count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        FF_TRY(ff_tuned_parameter_set(parameter, parameter->start, NEAREST, start));
    }
    FF_TRY(try_out(tuning, start, progress));
    FF_TRY(try_range_ends(tuning, progress));
    return ff_tuning_games_open(&self->games, tuning, start, progress);
}

static ff_error *confirm(const ff_tuning *tuning, outcome *self, const ff_progress *progress) {
    const ff_openings *all = tuning->conditions->openings;
    const ff_openings fresh = {.games = all->games + all->count - fresh_openings(tuning),
                               .count = fresh_openings(tuning)};
    char folder[FF_PATH_MAX];
    FF_TRY(ff_path_join(folder, tuning->folder, "confirm"));
    FF_TRY(ff_player_set(&self->players[TUNED], "name", "tuned"));
    FF_TRY(ff_player_set(&self->players[START], "name", "start"));
    ff_match match = *tuning->conditions;
    match.players = self->players;
    match.player_count = SIDES;
    match.openings = &fresh;
    match.folder = folder;
    match.pairs = tuning->confirming_pairs;
    if (match.pairs > (int64_t)fresh.count) {
        match.pairs = (int64_t)fresh.count;
        ff_progress_notef(progress, "only %zu openings are fresh, so as many pairs confirm",
                          fresh.count);
    }
    return ff_match_play_for_json(&match, progress, &self->confirmation);
}

static json_t *parameter_json(const ff_tuning *tuning, const outcome *self, int index) {
    const ff_tuned_parameter *parameter = &tuning->parameters[index];
    json_t *trace = json_array();
    for (int i = 0; i < self->games.trace_count; i++) {
        const double place = self->games.trace[i].estimate.at[index];
        json_array_append_new(trace, json_pack("[If]", self->games.trace[i].pairs,
                                               ff_tuned_parameter_value(parameter, place)));
    }
    const double value = ff_strtod(ff_tuned_parameter_text(parameter, &self->players[TUNED]), NULL);
    // clang-format off
    return json_pack("{ss sf sf sf so so}",
                     "name", parameter->name,
                     "start", parameter->start,
                     "min", parameter->low,
                     "max", parameter->high,
                     "value", parameter->whole ? json_integer((json_int_t)value) : json_real(value),
                     "trace", trace);
    // clang-format on
}

/* The tuned values, as they follow a player's name. */
static json_t *options_text(const ff_tuning *tuning, const ff_player *tuned) {
    char text[FF_MAX_TUNED * 2 * sizeof(ff_player_option)] = "";
    for (int i = 0; i < tuning->parameter_count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, ",option.%s=%s", parameter->name,
                 ff_tuned_parameter_text(parameter, tuned));
    }
    return json_string(text);
}

/* If all pairs ended alike, as in a clean sweep, there is no interval, and the Elo itself tells. */
static bool shows_gain(const json_t *match) {
    const json_t *least = json_object_get(match, "elo_low");
    if (!json_is_number(least)) least = json_object_get(match, "elo");
    return json_integer_value(json_object_get(match, "pairs")) >= LEAST_CONFIRMING_PAIRS &&
           json_number_value(least) > 0;
}

static json_t *result_json(const ff_tuning *tuning, const outcome *self, bool finished) {
    json_t *parameters = json_array();
    for (int i = 0; i < tuning->parameter_count; i++)
        json_array_append_new(parameters, parameter_json(tuning, self, i));
    // clang-format off
    return json_pack("{ss si ss sI sb sb so so sO?}",
                     "format", FF_TUNING_FORMAT,
                     "version", FF_TUNING_VERSION,
                     "player", tuning->player->name,
                     "pairs", self->games.spsa.learnt,
                     "finished", finished,
                     "confirmed", finished && shows_gain(self->confirmation),
                     "options", options_text(tuning, &self->players[TUNED]),
                     "parameters", parameters,
                     "match", self->confirmation);
    // clang-format on
}

static ff_error *run(const ff_tuning *tuning, outcome *self, const ff_progress *progress,
                     json_t **result) {
    FF_TRY(prepare(tuning, self, progress));
    const size_t openings = tuning->conditions->openings->count - fresh_openings(tuning);
    ff_error *error =
        ff_tuning_games_play(&self->games, tuning, &self->players[START], openings, progress);
    const ff_spsa_point best = ff_spsa_estimate(&self->games.spsa);
    self->players[TUNED] = self->players[START];
    /* Values between the ends that were tried cannot be refused. */
    ff_error_free(ff_tuning_place_player(tuning, &best, NEAREST, &self->players[TUNED]));
    if (!error && tuning->confirming_pairs) error = confirm(tuning, self, progress);
    if (error && error->kind == FF_BAD_USAGE) return error; /* an earlier result still stands */
    *result = result_json(tuning, self, !error);
    ff_error *saving = ff_save_json(tuning->folder, FF_RESULT_FILE, *result);
    if (error) ff_error_free(saving);
    return error ? error : saving;
}

ff_error *ff_tune(const ff_tuning *tuning, const ff_progress *progress, json_t **result) {
    *result = NULL;
    FF_SCOPED outcome *self = FF_OWN(calloc(1, sizeof *self));
    if (!self) return FF_NO_MEMORY();
    ff_error *error = run(tuning, self, progress, result);
    ff_state_file_close(&self->games.state);
    json_decref(self->confirmation);
    if (!error || error->kind != FF_INTERRUPTED) return error;
    ff_error_free(error);
    return ff_error_new(FF_INTERRUPTED, NULL, "interrupted; the same command resumes");
}
