#include "learn/folder/saver.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "learn/background.h"
#include "learn/budget.h"
#include "search/calibrate.h"
#include "train/checkpoint.h"
#include <math.h>
#include <unistd.h>

enum {
    PATIENCE = 200,     /* a file is saved again when this many times its cost has passed */
    LONGEST_WAIT = 600, /* or this many seconds */
    SHARD_DIGITS = 10,
    LINEAGE_DIGITS = 8,
    NO_ROUND = -1
};
#define REPORT_SECONDS 1.0
/* Guesses at a cost, until the file has been written once. */
#define FILE_SECONDS 0.002
#define DISK_BYTES_PER_SECOND 6e8

void ff_saver_start(ff_saver *saver) {
    const double cost =
        FILE_SECONDS + (double)saver->capacity->trainer_bytes / DISK_BYTES_PER_SECOND;
    saver->checkpoint = (ff_last_save){.when = ff_now(), .cost = cost};
    saver->weights = (ff_last_save){.cost = cost};
    saver->best_round = NO_ROUND;
    saver->first_weights_hash = ff_weights_hash(saver->learner->weights);
}

static void mark(ff_last_save *file, int round, double began) {
    const double now = ff_now();
    *file = (ff_last_save){.round = round, .when = now, .cost = now - began};
}

static bool is_due(const ff_last_save *file, int round) {
    return file->round < round &&
           ff_now() - file->when >= fmin(PATIENCE * file->cost, LONGEST_WAIT);
}

/* The newest checkpoint from which the shard of a round can be made again. */
static ff_error *find_checkpoint_before(const ff_folder *folder, int round, int *checkpoint) {
    ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    for (size_t i = 0; i < count && files[i].round < round; i++)
        if (files[i].kind == FF_CHECKPOINT) *checkpoint = files[i].round;
    free(files);
    return NULL;
}

/* Prunes the folder until a file of this size fits. */
static ff_error *make_room(const ff_saver *saver, uint64_t bytes) {
    const ff_run_record *record = saver->record;
    const int keep[FF_ROUND_FILE_KINDS] = {[FF_SHARD] = saver->checkpoint.round,
                                           [FF_CHECKPOINT] = saver->checkpoint.round,
                                           [FF_SNAPSHOT] = ff_history_snapshot(&record->history)};
    int fallback = 0;
    FF_TRY(find_checkpoint_before(&record->folder, keep[FF_SHARD], &fallback));
    const uint64_t budget = ff_budget_disk(&record->manifest.settings);
    const uint64_t needed = bytes + saver->capacity->disk_headroom;
    return ff_folder_prune(&record->folder, budget > needed ? budget - needed : 0, keep, fallback);
}

ff_error *ff_save_shard(const ff_saver *saver, const ff_round_metrics *round,
                        const ff_position *rows, size_t count, uint64_t *hash) {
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
    return ff_shard_write(path.text, rows, count, &origin, hash);
}

ff_error *ff_save_games(const ff_saver *saver, const ff_round_metrics *round,
                        const ff_position *rows, size_t count, uint64_t *hash) {
    if (!round->plan.shape.discard) {
        FF_TRY(make_room(saver, ff_shard_bytes(1, count)));
        return ff_save_shard(saver, round, rows, count, hash);
    }
    ff_row_hash *hasher = ff_row_hash_new();
    if (!hasher) return FF_NO_MEMORY();
    ff_row_hash_add(hasher, rows, count);
    *hash = ff_row_hash_value(hasher);
    ff_row_hash_free(hasher);
    return NULL;
}

ff_error *ff_save_round(ff_saver *saver) {
    ff_history *history = &saver->record->history;
    ff_round_metrics *last = &history->rounds[history->count];
    const ff_positions *waiting = &saver->learner->waiting;
    if (history->file.lines < history->count && last->plan.shape.lag)
        FF_TRY(ff_save_games(saver, last, waiting->rows, waiting->count, &last->data_hash));
    return ff_history_write(history);
}

static char *lineage(const ff_run_record *record, int round) {
    const ff_round_metrics *last = &record->history.rounds[round];
    uint64_t data = 0;
    for (int i = 1; i <= round; i++) data = ff_mix(data ^ record->history.rounds[i].data_hash);
    const uint64_t parent = record->manifest.init_hash;
    json_auto_t *object = json_pack(
        "{ss ss so s{si sI sI so} so sf ss}", "command", "learn", "version", FF_VERSION, "parent",
        parent ? ff_hash_to_json(parent) : json_null(), "data", "rounds", round, "games",
        (json_int_t)last->games, "positions", (json_int_t)last->positions, "hash",
        ff_hash_to_json(data), "settings", ff_settings_to_json(&record->manifest.settings),
        "cpu_seconds", last->cpu_seconds, "blas", record->manifest.blas);
    return json_dumps(object, JSON_REAL_PRECISION(LINEAGE_DIGITS));
}

static ff_error *write_weights(const ff_saver *saver, int round, const char *path) {
    ff_weights *weights = saver->learner->weights;
    free(weights->lineage);
    weights->lineage = lineage(saver->record, round);
    return weights->lineage ? ff_weights_save(weights, path) : FF_NO_MEMORY();
}

/* Cheaper than compressing the same weights twice. */
static ff_error *copy_file(const char *from, const char *to) {
    char *bytes = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(from, SIZE_MAX / 2, &bytes, &size));
    ff_error *error = ff_file_write(to, bytes, size);
    free(bytes);
    return error;
}

ff_error *ff_save_snapshot(ff_saver *saver, int round) {
    const ff_path path = ff_folder_round(&saver->record->folder, FF_SNAPSHOT, round);
    FF_TRY(write_weights(saver, round, path.text));
    saver->snapshot_round = round;
    return NULL;
}

/* If the user has deleted the older weights, best.h5 is left as it is. */
static ff_error *make_best(ff_saver *saver, int round) {
    const ff_folder *folder = &saver->record->folder;
    const ff_path older =
        round ? ff_folder_round(folder, FF_SNAPSHOT, round) : ff_folder_file(folder, FF_INIT_FILE);
    if (saver->best_round == round || !ff_path_exists(older.text)) return NULL;
    return copy_file(older.text, ff_folder_file(folder, FF_BEST_FILE).text);
}

ff_error *ff_save_weights(ff_saver *saver) {
    const ff_folder *folder = &saver->record->folder;
    const ff_round_metrics *last = ff_history_last(&saver->record->history);
    if (last->best_round != last->round || !last->round) FF_TRY(make_best(saver, last->best_round));
    saver->best_round = last->best_round;
    if (!last->round) return NULL;
    const double began = ff_now();
    const ff_path path = ff_run_last_weights(saver->record);
    FF_TRY(write_weights(saver, last->round, path.text));
    mark(&saver->weights, last->round, began);
    if (last->best_round == last->round) unlink(ff_folder_file(folder, FF_LAST_FILE).text);
    if (!last->snapshot || saver->snapshot_round == last->round) return NULL;
    saver->snapshot_round = last->round;
    return copy_file(path.text, ff_folder_round(folder, FF_SNAPSHOT, last->round).text);
}

static ff_error *save_checkpoint(ff_saver *saver) {
    const ff_round_metrics *last = ff_history_last(&saver->record->history);
    if (saver->checkpoint.round == last->round || saver->trainer_is_lost) return NULL;
    const double began = ff_now();
    const ff_positions *waiting = &saver->learner->waiting;
    /* The games that wait to be trained on are a part of the state. */
    const bool needs_shard = last->plan.shape.lag && last->plan.shape.discard;
    FF_TRY(make_room(saver, needs_shard ? ff_shard_bytes(1, waiting->count) : 0));
    if (needs_shard) FF_TRY(ff_save_shard(saver, last, waiting->rows, waiting->count, NULL));
    const ff_path path = ff_folder_round(&saver->record->folder, FF_CHECKPOINT, last->round);
    FF_TRY(ff_checkpoint_write(path.text, last->round, saver->learner->trainer));
    mark(&saver->checkpoint, last->round, began);
    return NULL;
}

static ff_error *save_state(void *context) {
    ff_saver *saver = context;
    FF_TRY(save_checkpoint(saver));
    return ff_run_write_settings(saver->record);
}

ff_error *ff_save_report(ff_saver *saver) {
    const double began = ff_now();
    FF_TRY(saver->draw(saver->record->folder.path, saver->learner->weights));
    mark(&saver->report, saver->record->history.count, began);
    return NULL;
}

ff_error *ff_save_what_is_due(ff_saver *saver) {
    ff_history *history = &saver->record->history;
    const int round = history->count;
    if (round == 0) return NULL;
    FF_TRY(ff_save_round(saver));
    FF_TRY(ff_journal_flush(&history->file));
    const bool new_snapshot = history->rounds[round].snapshot && saver->snapshot_round < round;
    if (new_snapshot || is_due(&saver->weights, round)) FF_TRY(ff_save_weights(saver));
    if (is_due(&saver->checkpoint, round) ||
        ff_capacity_needs_checkpoint(saver->capacity, history, saver->checkpoint.round))
        FF_TRY(save_state(saver));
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

/* A snapshot was saved in passing, without calibration. */
static ff_error *calibrate_best(const ff_saver *saver, int effort, const ff_progress *progress) {
    const ff_path path = ff_folder_file(&saver->record->folder, FF_BEST_FILE);
    ff_weights *best = NULL;
    FF_TRY(ff_weights_open(path.text, &best));
    ff_error *error = NULL;
    if (!best->calibration_count) {
        error = calibrate(best, effort, saver->learner->threads, progress);
        if (!error) error = ff_weights_save(best, path.text);
    }
    ff_weights_free(best);
    return error;
}

ff_error *ff_save_all(ff_saver *saver, int effort, const ff_progress *progress) {
    ff_history *history = &saver->record->history;
    const ff_round_metrics *last = ff_history_last(history);
    FF_TRY(ff_save_round(saver));
    FF_TRY(ff_journal_flush(&history->file));
    const bool last_is_best = last->best_round == last->round;
    ff_background job = {0};
    ff_background_start(&job, save_state, saver);
    ff_error *error = NULL;
    if (last->round)
        error = calibrate(saver->learner->weights, last_is_best ? effort : 1,
                          saver->learner->threads, progress);
    FF_TRY(ff_background_wait(&job, error));
    FF_TRY(make_room(saver, 0));
    FF_TRY(ff_save_weights(saver));
    if (!last_is_best && last->best_round) FF_TRY(calibrate_best(saver, effort, progress));
    return ff_save_report(saver);
}
