#include "selfplay/shards.h"
#include "base/memory.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "selfplay/shard_settings.h"
#include <dirent.h>
#include <inttypes.h>
#include <string.h>

#define NAME_PREFIX "games-"
enum { CAUSE_SIZE = 2048, NAME_SIZE = 64 };

typedef struct {
    const ff_shards_order *order;
    ff_selfplay_rank *rank;
    const ff_progress *progress;
    uint64_t weights_hash;
    json_t *common;   /* the settings of all shards in the folder */
    uint64_t planned; /* games in this part */
    ff_positions rows;
    ff_shards_result *result;
} playing;

ff_shards_order ff_shards_order_defaults(void) {
    return (ff_shards_order){
        .shard_games = FF_DEFAULT_SHARD_GAMES, .parts = 1, .play = ff_selfplay_defaults()};
}

static const char *shard_name(uint64_t first, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, NAME_PREFIX "%012" PRIu64 ".h5", first);
    return name;
}

/* Whether this is the name of a shard, and if so of which. */
static bool parse_shard_name(const char *name, uint64_t *first) {
    if (strncmp(name, NAME_PREFIX, strlen(NAME_PREFIX)) != 0) return false;
    char expected[NAME_SIZE];
    *first = strtoull(name + strlen(NAME_PREFIX), NULL, 10);
    return strcmp(name, shard_name(*first, expected)) == 0;
}

/* Of the part's shard that begins with game `first`; 0 if it has none there. */
static uint64_t games_wanted(const ff_shards_order *order, uint64_t first) {
    const bool ours =
        first % order->shard_games == 0 && first / order->shard_games % order->parts == order->part;
    if (!ours || first >= order->games) return 0;
    return order->games - first < order->shard_games ? order->games - first : order->shard_games;
}

static uint64_t games_stored(const json_t *settings) {
    return (uint64_t)json_integer_value(json_object_get(settings, "games"));
}

/* Refuses a shard with other settings, and a file that is not ours to replace if `wanted` games are
 * to be there. `games` gets those that it says that it has. */
static ff_error *check_file(const playing *job, const char *path, uint64_t wanted,
                            uint64_t *games) {
    bool edited = false;
    json_auto_t *stored = ff_shard_settings_read(path, &edited);
    *games = games_stored(stored);
    if (stored) FF_TRY(ff_shard_settings_compare(path, stored, job->common));
    const bool ours = stored ? !edited : ff_begins_as_selfplay_shard(path);
    if (ours || *games >= wanted) return NULL;
    ff_error *error = ff_destination_check(path, job->order->overwrite);
    return error ? FF_WRAP(error, "a file that selfplay did not make has a shard's name") : NULL;
}

/* Any one shard speaks for the folder's settings, since each was checked in this way before it was
 * added. With `own_files`, it also checks all that have the names of this part's. */
static ff_error *check_folder(const playing *job, bool own_files) {
    const ff_shards_order *order = job->order;
    DIR *folder = opendir(order->folder);
    if (!folder) return FF_ERRNO("cannot read the folder '%s'", order->folder);
    bool compared = false;
    ff_error *error = NULL;
    for (const struct dirent *entry = NULL;
         !error && (own_files || !compared) && (entry = readdir(folder));) {
        uint64_t first = 0, games = 0;
        if (!parse_shard_name(entry->d_name, &first)) continue;
        const uint64_t wanted = own_files ? games_wanted(order, first) : 0;
        if (compared && !wanted) continue;
        char path[FF_PATH_MAX];
        error = ff_path_join(path, order->folder, entry->d_name);
        if (!error) error = check_file(job, path, wanted, &games);
        compared |= games > 0;
    }
    closedir(folder);
    return error;
}

/* Rows that fail their checks may have been changed on purpose, so they are kept, under a hidden
 * name that readers of the folder pass over. */
static ff_error *set_aside(const playing *job, const char *path, const ff_error *damage) {
    char name[NAME_SIZE], aside[FF_PATH_MAX], cause[CAUSE_SIZE];
    snprintf(name, sizeof name, ".%s.damaged", strrchr(path, '/') + 1);
    FF_TRY(ff_path_join(aside, job->order->folder, name));
    FF_TRY(ff_destination_check(aside, job->order->overwrite));
    if (rename(path, aside) != 0) return FF_ERRNO("cannot rename '%s'", path);
    ff_progress_notef(job->progress, "%s; keeping it as '%s', and making it again",
                      ff_error_text(damage, cause, sizeof cause), aside);
    return NULL;
}

/* Reads an existing shard into `rows`, and says how many sound games it has. */
static ff_error *read_existing(playing *job, const char *path, uint64_t wanted, uint64_t *games) {
    FF_TRY(check_file(job, path, wanted, games));
    if (!*games) {
        ff_progress_notef(job->progress, "'%s' is not a whole shard; making it again", path);
        return NULL;
    }
    ff_error *damage = ff_shard_read(path, &job->rows, NULL);
    if (!damage) return NULL;
    *games = 0;
    ff_error *error = set_aside(job, path, damage);
    ff_error_free(damage);
    return error;
}

static void report_games(void *context, const char *unit, double done, double total) {
    (void)total;
    const playing *job = context;
    ff_progress_report(job->progress, unit, (double)job->result->games + done,
                       (double)job->planned);
}

static ff_error *play(playing *job, ff_span games) {
    const ff_shards_order *order = job->order;
    const ff_games_order shard = {.player = order->engine
                                                ? ff_engine_player(order->engine, order->weights)
                                                : ff_weights_player(order->weights, &order->play),
                                  .settings = order->play,
                                  .games = games};
    const ff_progress progress = {
        .report = report_games, .context = job, .stop = job->progress ? job->progress->stop : NULL};
    job->rows.count = 0;
    return ff_selfplay_on(job->rank, &shard, &progress, &job->rows);
}

static ff_error *make_shard(playing *job, const char *path, ff_span games) {
    FF_TRY(play(job, games));
    FF_TRY(check_folder(job, false)); /* another process may have begun on it meanwhile */
    FF_SCOPED char *text = FF_OWN(ff_shard_settings_text(job->common, games.count));
    if (!text) return FF_NO_MEMORY();
    /* Unpacking the boards would be half the time of each epoch's reading, for a fifth of the size.
     */
    const ff_shard_origin origin = {.seed = job->order->play.seed,
                                    .weights_hash = job->weights_hash,
                                    .settings = text,
                                    .plain_boards = true};
    return ff_shard_write(path, job->rows.rows, job->rows.count, &origin, NULL);
}

static ff_error *ensure_shard(playing *job, uint64_t first) {
    if (ff_progress_stopped(job->progress)) return FF_STOPPED();
    char name[NAME_SIZE], path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, job->order->folder, shard_name(first, name)));
    const uint64_t wanted = games_wanted(job->order, first);
    uint64_t found = 0;
    job->rows.count = 0;
    if (ff_path_exists(path)) FF_TRY(read_existing(job, path, wanted, &found));
    if (found < wanted) FF_TRY(make_shard(job, path, (ff_span){.first = first, .count = wanted}));
    job->result->shards++;
    job->result->kept_shards += found >= wanted;
    job->result->games += found < wanted ? wanted : found;
    job->result->positions += job->rows.count;
    return NULL;
}

static ff_error *run(playing *job) {
    const ff_shards_order *order = job->order;
    FF_TRY(ff_make_folders(order->folder));
    FF_TRY(check_folder(job, true));
    ff_remove_abandoned(order->folder, NULL);
    const uint64_t begin = order->part * order->shard_games;
    const uint64_t step = order->parts * order->shard_games;
    if (begin >= order->games) return NULL;
    const uint64_t whole_shards = (order->games - 1 - begin) / step;
    job->planned =
        whole_shards * order->shard_games + games_wanted(order, begin + whole_shards * step);
    for (uint64_t first = begin; first < order->games; first += step)
        FF_TRY(ensure_shard(job, first));
    return NULL;
}

ff_error *ff_selfplay_to_shards(const ff_shards_order *order, const ff_progress *progress,
                                ff_shards_result *result) {
    *result = (ff_shards_result){0};
    FF_TRY(ff_selfplay_settings_check(&order->play));
    ff_cluster alone = ff_cluster_alone(order->threads);
    ff_selfplay_rank only = {.cluster = &alone};
    const uint64_t hash = order->engine ? order->engine->hash : ff_weights_hash(order->weights);
    playing job = {.order = order,
                   .rank = order->rank ? order->rank : &only,
                   .progress = progress,
                   .weights_hash = hash,
                   .common = ff_shard_settings_of(order, hash),
                   .result = result};
    ff_error *error = job.common ? run(&job) : FF_NO_MEMORY();
    json_decref(job.common);
    free(job.rows.rows);
    return error;
}
