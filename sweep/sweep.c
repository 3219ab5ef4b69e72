#include "arena/saved/result.h"
#include "arena/saved/state.h"
#include "base/memory.h"
#include "sweep/format.h"
#include "sweep/runs.h"
#include <string.h>
#include <xxhash.h>

#define TOLERATED_TIME_RATIO 1.15 /* of the most processor time that a run got to the least */
enum { FOLDER_NAME_SIZE = 32 };

static const ff_state_format state_format = {.job = "sweep", .version = 1};

typedef struct {
    int count; /* of runs */
    ff_sweep_trial trials[FF_MAX_PLAYERS];
    ff_player players[FF_MAX_PLAYERS];
    ff_state_file state;
    char tournament_name[FOLDER_NAME_SIZE];
    json_t *tournament; /* its result */
} sweeping;

static json_t *minutes_json(const ff_sweep *sweep) {
    return sweep->rounds ? json_null() : json_real(sweep->minutes);
}

static json_t *count_or_null(int64_t count) {
    return count ? json_integer(count) : json_null();
}

/* What all runs have in common. Values and seeds may be added later, since runs go by name. */
static json_t *settings_json(const ff_sweep *sweep) {
    json_t *fixed = json_object();
    for (int i = 0; i < sweep->grid.count; i++) {
        const ff_sweep_axis *axis = &sweep->grid.axes[i];
        if (axis->count == 1)
            json_object_set_new(fixed, axis->name, ff_json_printable(axis->values[0]));
    }
    return json_pack("{so so so so}", "--minutes", minutes_json(sweep), "--rounds",
                     count_or_null(sweep->rounds), "--games", count_or_null((int64_t)sweep->games),
                     "--set", fixed);
}

/* Runs are given equal time by the wall clock, which is fair only while each has a processor. */
static void warn_of_unequal_times(const sweeping *self, const ff_progress *progress) {
    double least = INFINITY, most = 0;
    for (int i = 0; i < self->count; i++) {
        least = fmin(least, self->trials[i].cpu_seconds);
        most = fmax(most, self->trials[i].cpu_seconds);
    }
    if (most > TOLERATED_TIME_RATIO * least)
        ff_progress_notef(progress,
                          "warning: the runs got from %.3g to %.3g s of processor time, which is "
                          "not a fair comparison; on a busy machine, use --rounds or --games",
                          least, most);
}

/* Which weights are a run's best depends on the clock, so equal work is judged by the last ones. */
static ff_error *open_player(const ff_sweep *sweep, const ff_sweep_trial *trial,
                             ff_player *player) {
    *player = FF_UNSET_PLAYER;
    char source[FF_PATH_MAX];
    snprintf(source, sizeof source, "%s%s", trial->name, sweep->rounds ? "/last.h5" : "");
    player->source = strdup(source);
    player->folder = strdup(sweep->folder);
    if (!player->source || !player->folder) return FF_NO_MEMORY();
    FF_TRY(ff_player_set(player, "name", trial->name));
    FF_TRY(ff_player_settle(player, sweep->common));
    FF_TRY(ff_player_open(player, sweep->conditions->threads));
    /* The sweep's folder is no setting of the tournament: it may be moved. */
    free(player->folder);
    player->folder = NULL;
    return NULL;
}

/* Named after its settings, so that other runs or limits begin a new one beside the old. */
static ff_error *name_tournament(sweeping *self, const ff_match *match) {
    json_auto_t *settings = ff_match_settings_json(match);
    FF_SCOPED char *text = FF_OWN(json_dumps(settings, JSON_COMPACT));
    if (!text) return FF_NO_MEMORY();
    snprintf(self->tournament_name, sizeof self->tournament_name, "tournament-%08x",
             (uint32_t)XXH3_64bits(text, strlen(text)));
    return NULL;
}

static ff_error *play_tournament(const ff_sweep *sweep, sweeping *self,
                                 const ff_progress *progress) {
    for (int i = 0; i < self->count; i++)
        FF_TRY(open_player(sweep, &self->trials[i], &self->players[i]));
    ff_players_rename_twins(self->players, self->count);
    ff_match match = *sweep->conditions;
    match.players = self->players;
    match.player_count = self->count;
    FF_TRY(name_tournament(self, &match));
    char folder[FF_PATH_MAX];
    FF_TRY(ff_path_join(folder, sweep->folder, self->tournament_name));
    match.folder = folder;
    return ff_match_play_for_json(&match, progress, &self->tournament);
}

/* Each run's rating, against the mean of all. */
static void centre_ratings(const sweeping *self, double ratings[FF_MAX_PLAYERS]) {
    const json_t *players = json_object_get(self->tournament, "players");
    double mean = 0;
    for (int i = 0; i < self->count; i++) {
        ratings[i] = json_number_value(json_object_get(json_array_get(players, i), "rating"));
        mean += ratings[i] / self->count;
    }
    for (int i = 0; i < self->count; i++) ratings[i] -= mean;
}

/* A setting's rating is the mean of its runs'. How runs of one setting differ shows the luck both
 * of learning and of the games; it is pooled over the settings, since each has few seeds. */
static json_t *settings_ratings(const ff_sweep *sweep, const sweeping *self,
                                const double *ratings) {
    const int combinations = ff_sweep_grid_size(&sweep->grid);
    double means[FF_MAX_PLAYERS] = {0};
    for (int i = 0; i < self->count; i++)
        means[self->trials[i].combination] += ratings[i] / sweep->seeds;
    double squares = 0;
    for (int i = 0; i < self->count; i++)
        squares += pow(ratings[i] - means[self->trials[i].combination], 2);
    const int degrees = self->count - combinations;
    const double error = squares > 0 ? sqrt(squares / degrees / sweep->seeds) : NAN;
    const double radius = ff_student_975(degrees) * error;
    json_t *list = json_array();
    for (int i = 0; i < combinations; i++) {
        char name[FF_PATH_MAX];
        ff_sweep_grid_name(&sweep->grid, i, name);
        json_t *setting = json_pack("{so}", "name", ff_json_printable(name));
        const ff_estimate rating = {
            .value = means[i], .low = means[i] - radius, .high = means[i] + radius};
        ff_json_set_estimate(setting, "rating", rating);
        json_array_append_new(list, setting);
    }
    return list;
}

static json_t *result_json(const ff_sweep *sweep, const sweeping *self) {
    double ratings[FF_MAX_PLAYERS] = {0};
    centre_ratings(self, ratings);
    json_t *runs = json_array();
    // clang-format off
    for (int i = 0; i < self->count; i++)
        json_array_append_new(runs, json_pack("{so sf sf sI}",
                                              "name", ff_json_printable(self->trials[i].name),
                                              "rating", ratings[i],
                                              "cpu_seconds", self->trials[i].cpu_seconds,
                                              "games", self->trials[i].games));
    return json_pack("{ss si so so so si so so ss sO}",
                     "format", FF_SWEEP_FORMAT,
                     "version", FF_SWEEP_VERSION,
                     "minutes", minutes_json(sweep),
                     "rounds", count_or_null(sweep->rounds),
                     "games_per_run", count_or_null((int64_t)sweep->games),
                     "seeds", sweep->seeds,
                     "settings", settings_ratings(sweep, self, ratings),
                     "runs", runs,
                     "tournament", self->tournament_name,
                     "match", self->tournament);
    // clang-format on
}

static ff_error *run(const ff_sweep *sweep, sweeping *self, const ff_progress *progress,
                     json_t **result) {
    json_auto_t *settings = settings_json(sweep);
    FF_TRY(ff_state_file_open(&self->state, sweep->folder, &state_format, settings,
                              &(ff_state_reader){0}, progress));
    FF_TRY(ff_sweep_learn(sweep, self->trials, self->count, progress));
    if (!sweep->rounds) warn_of_unequal_times(self, progress);
    FF_TRY(play_tournament(sweep, self, progress));
    *result = result_json(sweep, self);
    return ff_save_json(sweep->folder, FF_RESULT_FILE, *result);
}

ff_error *ff_sweep_run(const ff_sweep *sweep, const ff_progress *progress, json_t **result) {
    *result = NULL;
    const int count = ff_sweep_grid_size(&sweep->grid) * sweep->seeds;
    if (count > FF_MAX_PLAYERS)
        return FF_USAGE("a sweep has at most %d runs; use fewer values or seeds", FF_MAX_PLAYERS);
    if (count * (count - 1) / 2 * sweep->conditions->pairs > FF_MAX_PAIRS)
        return FF_USAGE("the tournament would have over %d pairs; lower --pairs", FF_MAX_PAIRS);
    for (int i = 0; i < sweep->grid.count; i++)
        if (sweep->games && sweep->grid.axes[i].setting == FF_SET_GAMES)
            return FF_USAGE("--games sets the games of each round itself; use --rounds");
    FF_SCOPED sweeping *self = FF_OWN(calloc(1, sizeof *self));
    if (!self) return FF_NO_MEMORY();
    self->count = count;
    ff_error *error = run(sweep, self, progress, result);
    for (int i = 0; i < count; i++) ff_player_free(&self->players[i]);
    ff_state_file_close(&self->state);
    json_decref(self->tournament);
    return error;
}
