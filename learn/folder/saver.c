#include "learn/folder/saver.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/system/files.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "learn/beside.h"
#include "learn/budget.h"
#include "search/calibrate.h"
#include "train/checkpoint.h"
#include "train/lineage.h"
#include <math.h>

enum {
    PATIENCE = 100,     /* the state is saved again when this many times its cost has passed */
    LONGEST_WAIT = 600, /* or this many seconds */
    SHARD_DIGITS = 10,
    NO_ROUND = -1
};
#define REPORT_SECONDS 1.0
/* Guesses at a cost, until the file has been written once. */
#define FILE_SECONDS 0.002
#define DISK_BYTES_PER_SECOND 6e8

void ff_saver_start(ff_saver *saver) {
    const double cost =
        FILE_SECONDS + (double)saver->capacity->trainer_bytes / DISK_BYTES_PER_SECOND;
    saver->checkpoint = saver->weights = (ff_last_save){.cost = cost};
    stat(ff_folder_file(&saver->record->folder, FF_BEST_FILE).text, &saver->best);
    stat(ff_folder_file(&saver->record->folder, FF_LAST_FILE).text, &saver->last);
    saver->best_round = NO_ROUND;
    saver->first_weights_hash = ff_weights_hash(saver->learner->weights);
}

static void mark(ff_last_save *file, int round, double began) {
    const double now = ff_now();
    *file = (ff_last_save){.round = round, .when = now, .cost = now - began};
}

/* Only a user who has given --disk has asked for anything to be deleted. */
static ff_error *make_room(const ff_saver *saver, uint64_t bytes, bool *fits) {
    const ff_run_record *record = saver->record;
    const uint64_t budget = ff_budget_disk(&record->manifest.settings);
    const uint64_t needed = bytes + saver->capacity->disk_headroom;
    const uint64_t left = budget > needed ? budget - needed : 0;
    *fits = true;
    if (record->manifest.settings.given[FF_SET_DISK])
        return ff_folder_prune(&record->folder, left, ff_history_snapshot(&record->history));
    uint64_t used = 0;
    FF_TRY(ff_folder_bytes(&record->folder, &used));
    *fits = used <= left;
    return NULL;
}

static ff_error *write_shard(const ff_saver *saver, ff_round_metrics *round,
                             const ff_positions *games) {
    const ff_run_record *record = saver->record;
    const ff_settings *settings = &record->manifest.settings;
    json_auto_t *object =
        json_pack("{si ss so}", "round", round->round, "start",
                  settings->reversi ? "reversi" : "othello", "plan", ff_plan_to_json(&round->plan));
    if (record->manifest.openings_hash)
        json_object_set_new(object, "openings", ff_hash_to_json(record->manifest.openings_hash));
    FF_SCOPED char *text = FF_OWN(json_dumps(object, JSON_REAL_PRECISION(SHARD_DIGITS)));
    const uint64_t player = round->round > 1 ? ff_run_weights_hash(record, round->round - 1)
                                             : saver->first_weights_hash;
    const ff_shard_origin origin = {
        .seed = settings->seed, .weights_hash = player, .settings = text, .uncompressed = true};
    const ff_path path = ff_folder_round(&record->folder, FF_SHARD, round->round);
    return ff_shard_write(path.text, games->rows, games->count, &origin, &round->data_hash);
}

ff_error *ff_save_games(ff_saver *saver, ff_round_metrics *round, const ff_positions *games) {
    if (!round->plan.shape.discard && !saver->disk_is_full) {
        bool fits = false;
        FF_TRY(make_room(saver, ff_shard_bytes(1, games->count), &fits));
        if (fits) return write_shard(saver, round, games);
        saver->disk_is_full = true;
    }
    ff_row_hash *hasher = ff_row_hash_new();
    if (!hasher) return FF_NO_MEMORY();
    ff_row_hash_add(hasher, games->rows, games->count);
    round->data_hash = ff_row_hash_value(hasher);
    ff_row_hash_free(hasher);
    return NULL;
}

ff_error *ff_save_round(ff_saver *saver) {
    ff_history *history = &saver->record->history;
    ff_round_metrics *last = &history->rounds[history->count];
    if (history->file.lines < history->count && last->plan.shape.lag)
        FF_TRY(ff_save_games(saver, last, &saver->learner->waiting));
    return ff_history_write(history);
}

static ff_error *write_weights(const ff_saver *saver, int round, const char *path) {
    const ff_run_record *record = saver->record;
    const ff_round_metrics *last = &record->history.rounds[round];
    uint64_t hash = 0;
    for (int i = 1; i <= round; i++) hash = ff_mix(hash ^ record->history.rounds[i].data_hash);
    const ff_lineage lineage = {
        .command = "learn",
        .parent = record->manifest.init_hash,
        .data = json_pack("{si sI sI so}", "rounds", round, "games", (json_int_t)last->games,
                          "positions", (json_int_t)last->positions, "hash", ff_hash_to_json(hash)),
        .settings = ff_settings_to_json(&record->manifest.settings),
        .cpu_seconds = last->cpu_seconds};
    FF_TRY(ff_lineage_record(saver->learner->weights, &lineage));
    return ff_weights_save(saver->learner->weights, path);
}

ff_error *ff_save_snapshot(ff_saver *saver, int round) {
    const ff_path path = ff_folder_round(&saver->record->folder, FF_SNAPSHOT, round);
    const double began = ff_now();
    FF_TRY(write_weights(saver, round, path.text));
    saver->weights.cost = ff_now() - began;
    saver->snapshot_round = round;
    return NULL;
}

/* Moves away a file that somebody has put under this name since the run last saw it. */
static ff_error *free_name(const ff_saver *saver, const char *name, const struct stat *seen) {
    const ff_run_record *record = saver->record;
    struct stat now;
    if (stat(ff_folder_file(&record->folder, name).text, &now) != 0) return NULL;
    const bool same = ff_modified(&now).tv_sec == ff_modified(seen).tv_sec &&
                      ff_modified(&now).tv_nsec == ff_modified(seen).tv_nsec &&
                      now.st_size == seen->st_size;
    return same ? NULL : ff_folder_keep_file(&record->folder, name, record->progress);
}

/* Writes best.h5 or last.h5: the file `from`, or with NULL the learner's weights. */
static ff_error *put_weights(ff_saver *saver, const char *name, struct stat *seen,
                             const char *from) {
    const ff_path path = ff_folder_file(&saver->record->folder, name);
    FF_TRY(free_name(saver, name, seen));
    FF_TRY(from ? ff_folder_copy(&saver->record->folder, from, name)
                : write_weights(saver, saver->record->history.count, path.text));
    stat(path.text, seen);
    return NULL;
}

/* If the user has deleted the earlier weights, best.h5 is left as it is. */
static ff_error *put_earlier_as_best(ff_saver *saver, int round) {
    const ff_folder *folder = &saver->record->folder;
    const ff_path earlier =
        round ? ff_folder_round(folder, FF_SNAPSHOT, round) : ff_folder_file(folder, FF_INIT_FILE);
    if (saver->best_round == round || !ff_path_exists(earlier.text)) return NULL;
    return put_weights(saver, FF_BEST_FILE, &saver->best, earlier.text);
}

static ff_error *save_weights(ff_saver *saver) {
    const ff_round_metrics *last = ff_history_last(&saver->record->history);
    /* A copy is cheaper than compressing the same weights twice. */
    const bool is_snapshot =
        saver->snapshot_round == last->round && !saver->learner->weights->calibration_count;
    const double began = ff_now() - (is_snapshot ? saver->weights.cost : 0);
    FF_TRY(last->round && last->best_round == last->round && !is_snapshot
               ? put_weights(saver, FF_BEST_FILE, &saver->best, NULL)
               : put_earlier_as_best(saver, last->best_round));
    saver->best_round = last->best_round;
    const ff_path best = ff_folder_file(&saver->record->folder, FF_BEST_FILE);
    FF_TRY(put_weights(saver, FF_LAST_FILE, &saver->last,
                       last->best_round == last->round ? best.text : NULL));
    mark(&saver->weights, last->round, began);
    return NULL;
}

/* The games that wait to be trained on are a part of the state, and are stored as in memory. */
_Static_assert(sizeof(ff_position) == 40, "another layout needs a new version of checkpoints");

static ff_error *save_checkpoint(ff_saver *saver) {
    const int round = saver->record->history.count;
    if (saver->checkpoint.round == round || saver->trainer_is_lost) return NULL;
    const double began = ff_now();
    const ff_positions *waiting = &saver->learner->waiting;
    const ff_checkpoint_part games = {.data = waiting->rows,
                                      .size = waiting->count * sizeof *waiting->rows};
    bool fits = false; /* it is written in any case */
    FF_TRY(make_room(saver, games.size, &fits));
    FF_TRY(ff_checkpoint_save(ff_folder_of(&saver->record->folder, FF_CHECKPOINT).text, round,
                              saver->learner->trainer, &games, 1));
    mark(&saver->checkpoint, round, began);
    return NULL;
}

ff_error *ff_save_state(ff_saver *saver) {
    FF_TRY(save_checkpoint(saver));
    FF_TRY(ff_run_write_settings(saver->record));
    return save_weights(saver);
}

ff_error *ff_save_report(ff_saver *saver) {
    const double began = ff_now();
    if (saver->draw) FF_TRY(saver->draw(saver->record->folder.path, saver->learner->weights));
    mark(&saver->report, saver->record->history.count, began);
    return NULL;
}

static ff_error *save_round_and_snapshot(ff_saver *saver) {
    ff_history *history = &saver->record->history;
    FF_TRY(ff_save_round(saver));
    FF_TRY(ff_journal_flush(&history->file));
    const bool is_new =
        ff_history_last(history)->snapshot && saver->snapshot_round < history->count;
    return is_new ? ff_save_snapshot(saver, history->count) : NULL;
}

static bool state_is_due(const ff_saver *saver) {
    const ff_history *history = &saver->record->history;
    if (saver->weights.round == history->count) return false;
    const double cost = saver->checkpoint.cost + saver->weights.cost;
    return !saver->weights.round ||
           ff_now() - saver->weights.when >= fmin(PATIENCE * cost, LONGEST_WAIT) ||
           ff_capacity_needs_checkpoint(saver->capacity, history, saver->checkpoint.round);
}

ff_error *ff_save_what_is_due(ff_saver *saver) {
    if (!saver->record->history.count) return NULL;
    FF_TRY(save_round_and_snapshot(saver));
    if (state_is_due(saver)) FF_TRY(ff_save_state(saver));
    const double report_age = ff_now() - saver->report.when + saver->report.cost;
    /* Only the last report may fail the run. */
    if (!saver->report.round || report_age >= REPORT_SECONDS) ff_error_free(ff_save_report(saver));
    return NULL;
}

static ff_error *calibrate(ff_weights *weights, int effort, int threads,
                           const ff_progress *progress) {
    ff_error *error = ff_search_calibrate_until(weights, effort, threads,
                                                effort > 1 && progress ? progress->stop : NULL);
    if (!error || error->kind != FF_INTERRUPTED) return error;
    ff_error_free(error);
    return ff_search_calibrate(weights, 1, threads);
}

typedef struct {
    ff_saver *saver;
    int effort;
    const ff_progress *progress;
} last_save;

/* A snapshot was saved in passing, without calibration. */
static ff_error *calibrate_snapshot(const last_save *self, int round) {
    const ff_path path = ff_folder_round(&self->saver->record->folder, FF_SNAPSHOT, round);
    if (!ff_path_exists(path.text)) return NULL;
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(path.text, &weights));
    ff_error *error =
        calibrate(weights, self->effort, self->saver->learner->threads, self->progress);
    if (!error) error = ff_weights_save(weights, path.text);
    ff_weights_free(weights);
    self->saver->best_round = NO_ROUND;
    return error;
}

static ff_error *calibrate_all(void *context) {
    const last_save *self = context;
    const ff_learner *learner = self->saver->learner;
    const ff_round_metrics *last = ff_history_last(&self->saver->record->history);
    if (!last->round) return NULL;
    const bool is_best = last->best_round == last->round;
    if (!is_best && last->best_round) FF_TRY(calibrate_snapshot(self, last->best_round));
    return calibrate(learner->weights, is_best ? self->effort : 1, learner->threads,
                     self->progress);
}

static ff_error *save_last_checkpoint(void *context) {
    return save_checkpoint(((const last_save *)context)->saver);
}

ff_error *ff_save_all(ff_saver *saver, int effort, const ff_progress *progress) {
    FF_TRY(save_round_and_snapshot(saver));
    last_save self = {.saver = saver, .effort = effort, .progress = progress};
    FF_TRY(ff_run_beside(calibrate_all, save_last_checkpoint, &self));
    FF_TRY(ff_save_state(saver));
    return ff_save_report(saver);
}
