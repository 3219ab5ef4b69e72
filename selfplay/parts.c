#include "selfplay/parts.h"
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include "base/json/changes.h"
#include "base/json/json.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

enum { CAUSE_SIZE = 2048, SHARD_NAME_SIZE = 64 };

typedef struct {
    const ff_weights *weights;
    uint64_t weights_hash;
    const ff_part *part;
    const ff_progress *progress;
    json_t *settings; /* what all shards in the folder have in common; texts, or null */
    uint64_t planned; /* games in this part */
    ff_positions rows;
    ff_part_result *result;
} playing;

static json_t *real_text(double value) {
    return json_sprintf("%.15g", value);
}

/* A setting that is not in use is null. Shards leave those out, as 0.1.0's do. */
static json_t *describe(const ff_part *part, uint64_t weights_hash) {
    const ff_selfplay_settings *play = &part->play;
    // clang-format off
    return json_pack("{so so so so so so so so ss so so? so?}",
        "weights", ff_hash_to_json(weights_hash),
        "seed", json_sprintf("%" PRIu64, play->seed),
        "depth", json_sprintf("%d", play->depth),
        "exact", json_sprintf("%d", play->exact_empties),
        "opening-moves", json_sprintf("%d", play->opening_moves),
        "exploration", real_text(play->exploration),
        "blend", real_text(play->blend),
        "margin", real_text(play->margin),
        "start", play->reversi ? "reversi" : "othello",
        "shard-games", json_sprintf("%" PRIu64, part->shard_games),
        "temperature", play->temperature > 0 ? real_text(play->temperature) : NULL,
        "openings", play->openings ? ff_hash_to_json(ff_openings_hash(play->openings)) : NULL);
    // clang-format on
}

/* The settings in a shard, or NULL if they cannot be read. */
static json_t *stored_settings(const char *path) {
    ff_h5 *file = NULL;
    char *text = NULL;
    ff_error *error = ff_h5_open(path, NULL, 0, &file);
    if (!error) error = ff_h5_get_text(file, "settings", &text);
    json_t *settings = error ? NULL : json_loads(text, 0, NULL);
    ff_error_free(error);
    free(text);
    ff_h5_close(file);
    return settings;
}

static ff_error *compare(const playing *job, const char *path, const json_t *stored) {
    ff_error *error = ff_refuse_changed_settings(stored, job->settings,
                                                 "repeat the old ones, or use a new folder");
    if (!error) return NULL;
    error->kind = FF_FAILED; /* the exit status that scripts know */
    return FF_WRAP(error, "'%s' was made with other settings", path);
}

/* Any one shard speaks for the folder, since each was checked in this way before it was added. */
static ff_error *check_folder(const playing *job) {
    DIR *folder = opendir(job->part->folder);
    if (!folder) return FF_ERRNO("cannot read the folder '%s'", job->part->folder);
    json_auto_t *stored = NULL;
    ff_error *error = NULL;
    char path[FF_PATH_MAX];
    for (const struct dirent *entry = NULL; !stored && !error && (entry = readdir(folder));) {
        if (fnmatch("games-*.h5", entry->d_name, 0) != 0) continue;
        error = ff_path_join(path, job->part->folder, entry->d_name);
        if (!error) stored = stored_settings(path);
    }
    closedir(folder);
    return stored ? compare(job, path, stored) : error;
}

/* Reads an existing shard into `rows`, and says how many sound games it has: none if damaged. */
static ff_error *read_existing(playing *job, const char *path, uint64_t *games) {
    json_auto_t *stored = stored_settings(path);
    if (stored) FF_TRY(compare(job, path, stored));
    ff_error *damage = ff_shard_read(path, &job->rows, NULL);
    *games = damage ? 0 : (uint64_t)json_integer_value(json_object_get(stored, "games"));
    if (!damage) return NULL;
    char cause[CAUSE_SIZE];
    ff_progress_notef(job->progress, "%s; making it again",
                      ff_error_text(damage, cause, sizeof cause));
    ff_error_free(damage);
    return NULL;
}

static void report_games(void *context, const char *unit, double done, double total) {
    (void)total;
    const playing *job = context;
    ff_progress_report(job->progress, unit, (double)job->result->games + done,
                       (double)job->planned);
}

static ff_error *make_shard(playing *job, const char *path, uint64_t first, uint64_t games) {
    const ff_part *part = job->part;
    const ff_progress progress = {
        .report = report_games, .context = job, .stop = job->progress ? job->progress->stop : NULL};
    job->rows.count = 0;
    if (part->engine)
        FF_TRY(ff_selfplay_outside(part->engine, &part->play, first, games, part->threads,
                                   &progress, &job->rows));
    else
        FF_TRY(ff_selfplay(job->weights, &part->play, first, games, part->threads, &progress,
                           &job->rows));
    FF_TRY(check_folder(job)); /* another process may have begun on it meanwhile */
    json_auto_t *settings = json_pack("{sI}", "games", (json_int_t)games);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(job->settings, key, value) {
        if (!json_is_null(value)) json_object_set(settings, key, value);
    }
    char *text = json_dumps(settings, 0);
    if (!text) return FF_NO_MEMORY();
    const ff_shard_origin origin = {
        .seed = part->play.seed, .weights_hash = job->weights_hash, .settings = text};
    ff_error *error = ff_shard_write(path, job->rows.rows, job->rows.count, &origin, NULL);
    free(text);
    return error;
}

static uint64_t games_from(const ff_part *part, uint64_t first) {
    return part->games - first < part->shard_games ? part->games - first : part->shard_games;
}

static ff_error *ensure_shard(playing *job, uint64_t first) {
    if (ff_progress_stopped(job->progress)) return FF_STOPPED();
    char name[SHARD_NAME_SIZE], path[FF_PATH_MAX];
    snprintf(name, sizeof name, "games-%012" PRIu64 ".h5", first);
    FF_TRY(ff_path_join(path, job->part->folder, name));
    const uint64_t wanted = games_from(job->part, first);
    uint64_t found = 0;
    job->rows.count = 0;
    if (ff_path_exists(path)) FF_TRY(read_existing(job, path, &found));
    if (found < wanted) FF_TRY(make_shard(job, path, first, wanted));
    job->result->shards++;
    job->result->kept_shards += found >= wanted;
    job->result->games += found < wanted ? wanted : found;
    job->result->positions += job->rows.count;
    return NULL;
}

static ff_error *run(playing *job) {
    const ff_part *part = job->part;
    FF_TRY(ff_make_folders(part->folder));
    FF_TRY(check_folder(job));
    const uint64_t begin = part->part * part->shard_games;
    const uint64_t step = part->parts * part->shard_games;
    if (begin >= part->games) return NULL;
    const uint64_t whole_shards = (part->games - 1 - begin) / step;
    job->planned = whole_shards * part->shard_games + games_from(part, begin + whole_shards * step);
    for (uint64_t first = begin; first < part->games; first += step)
        FF_TRY(ensure_shard(job, first));
    return NULL;
}

ff_error *ff_part_play(const ff_weights *weights, const ff_part *part, const ff_progress *progress,
                       ff_part_result *result) {
    *result = (ff_part_result){0};
    const uint64_t hash = part->engine ? part->engine->hash : ff_weights_hash(weights);
    playing job = {.weights = weights,
                   .weights_hash = hash,
                   .part = part,
                   .progress = progress,
                   .settings = describe(part, hash),
                   .result = result};
    ff_error *error = job.settings ? run(&job) : FF_NO_MEMORY();
    json_decref(job.settings);
    free(job.rows.rows);
    return error;
}
