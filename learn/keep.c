#include "base/memory.h"
#include "base/random.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "learn/config.h"
#include "learn/run.h"
#include "train/checkpoint.h"
#include <math.h>

/* A file is saved again when this many times its cost has passed, and at the latest after: */
enum { PATIENCE = 200, LONGEST_WAIT = 600 };

static int window_start(const ff_run *run, int round) {
    return round - run->journal.rounds[round].plan.window;
}

/* The newest checkpoint from which any shard that the last one needs can be made again. */
static ff_error *find_fallback(const ff_run *run, int *round) {
    ff_stored *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(&run->folder, &files, &count));
    for (size_t i = 0; i < count && files[i].round < window_start(run, run->checkpoint.round); i++)
        if (files[i].kind == FF_CHECKPOINT) *round = files[i].round;
    free(files);
    return NULL;
}

ff_error *ff_keep_room(const ff_run *run, uint64_t bytes) {
    const int keep[FF_ROUND_FILE_KINDS] = {[FF_SHARD] = window_start(run, run->checkpoint.round),
                                           [FF_CHECKPOINT] = run->checkpoint.round,
                                           [FF_SNAPSHOT] = run->anchor_round};
    int fallback = 0;
    FF_TRY(find_fallback(run, &fallback));
    const uint64_t budget = run->manifest.settings.disk, needed = bytes + run->limits.disk_headroom;
    return ff_folder_prune(&run->folder, budget > needed ? budget - needed : 0, keep, fallback);
}

ff_error *ff_keep_shard(const ff_run *run, int round, const ff_round_plan *plan, size_t count,
                        uint64_t *hash) {
    json_t *object = json_pack("{si ss so}", "round", round, "start",
                               run->manifest.settings.reversi ? "reversi" : "othello", "plan",
                               ff_plan_to_json(plan));
    FF_SCOPED char *settings = FF_OWN(json_dumps(object, JSON_REAL_PRECISION(10)));
    json_decref(object);
    const ff_shard_origin origin = {.seed = run->manifest.settings.seed,
                                    .weights_hash =
                                        round > 1 ? run->journal.rounds[round - 1].weights_hash
                                                  : ff_weights_hash(run->weights),
                                    .settings = settings,
                                    .uncompressed = true};
    return ff_shard_write(ff_folder_round(&run->folder, FF_SHARD, round).text, run->batch.rows,
                          count, &origin, hash);
}

static void mark(ff_saved *file, int round, double began) {
    const double now = ff_now();
    *file = (ff_saved){.round = round, .when = now, .cost = now - began};
}

static bool is_due(const ff_saved *file, int round) {
    return file->round < round &&
           ff_now() - file->when >= fmin(PATIENCE * file->cost, LONGEST_WAIT);
}

static char *lineage(const ff_run *run, int round) {
    const ff_round_metrics *last = &run->journal.rounds[round];
    uint64_t data = 0;
    for (int i = 1; i <= round; i++) data = ff_mix(data ^ run->journal.rounds[i].data_hash);
    const uint64_t parent = run->manifest.init_hash;
    json_t *object = json_pack(
        "{ss ss so s{si sI sI so} so sf ss}", "command", "learn", "version", FF_VERSION, "parent",
        parent ? ff_hash_to_json(parent) : json_null(), "data", "rounds", round, "games",
        (json_int_t)last->games, "positions", (json_int_t)last->positions, "hash",
        ff_hash_to_json(data), "settings", ff_settings_to_json(&run->manifest.settings),
        "cpu_seconds", last->cpu_seconds, "blas", run->manifest.blas);
    char *text = json_dumps(object, JSON_REAL_PRECISION(8));
    json_decref(object);
    return text;
}

static ff_error *save_weights(ff_run *run, int round, const char *path) {
    free(run->weights->lineage);
    run->weights->lineage = lineage(run, round);
    return run->weights->lineage ? ff_weights_save(run->weights, path) : FF_NO_MEMORY();
}

ff_error *ff_keep_best(ff_run *run) {
    const double began = ff_now();
    FF_TRY(save_weights(run, run->journal.count, ff_folder_file(&run->folder, FF_BEST_FILE).text));
    mark(&run->best, run->journal.count, began);
    return NULL;
}

ff_error *ff_keep_snapshot(ff_run *run, int round) {
    FF_TRY(save_weights(run, round, ff_folder_round(&run->folder, FF_SNAPSHOT, round).text));
    run->snapshot_saved = round;
    return NULL;
}

/* Copying is cheaper than compressing the same weights twice. */
static ff_error *keep_snapshot_as_best(ff_run *run, int round) {
    const double began = ff_now();
    FF_TRY(ff_keep_snapshot(run, round));
    mark(&run->best, round, began);
    char *bytes = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(ff_folder_round(&run->folder, FF_SNAPSHOT, round).text, SIZE_MAX / 2,
                        &bytes, &size));
    ff_error *error = ff_file_write(ff_folder_file(&run->folder, FF_BEST_FILE).text, bytes, size);
    free(bytes);
    return error;
}

ff_error *ff_keep_checkpoint(ff_run *run) {
    const int round = run->journal.count;
    if (run->checkpoint.round == round) return NULL;
    const double began = ff_now();
    FF_TRY(ff_keep_room(run, 0));
    FF_TRY(ff_checkpoint_write(ff_folder_round(&run->folder, FF_CHECKPOINT, round).text, round,
                               run->trainer));
    mark(&run->checkpoint, round, began);
    return NULL;
}

ff_error *ff_keep_report(ff_run *run) {
    const double began = ff_now();
    FF_TRY(run->draw(run->folder.path, run->weights));
    mark(&run->report, run->journal.count, began);
    return NULL;
}

ff_error *ff_keep_settings(const ff_run *run) {
    const ff_manifest *manifest = &run->manifest;
    ff_settings repeat = manifest->settings;
    repeat.plans = (ff_plans){0};
    if (ff_pace_finished(run)) {
        repeat.given[FF_SET_MINUTES] = false;
        repeat.given[FF_SET_ROUNDS] = true;
        repeat.rounds = run->journal.count;
    }
    if (manifest->init_hash) FF_TRY(ff_settings_set(&repeat, FF_SET_INIT, "init", FF_INIT_FILE));
    if (repeat.given[FF_SET_PATTERNS] && !manifest->builtin_set)
        FF_TRY(ff_settings_set(&repeat, FF_SET_PATTERNS, "patterns", FF_PATTERNS_FILE));
    ff_error *error = NULL;
    const ff_plans *script = &manifest->settings.plans;
    for (int i = 0; !error && (i < run->journal.count || i < script->count); i++)
        error =
            ff_plans_add(&repeat.plans, i < run->journal.count ? &run->journal.rounds[i + 1].plan
                                                               : &script->items[i]);
    if (!error)
        error = ff_config_write(ff_folder_file(&run->folder, FF_SETTINGS_FILE).text, &repeat);
    ff_settings_free(&repeat);
    return error;
}

ff_error *ff_keep_up(void *context) {
    ff_run *run = context;
    const int round = run->journal.count;
    if (round == 0) return NULL;
    FF_TRY(ff_journal_sync(&run->journal));
    if (run->anchor_round == round && run->snapshot_saved < round)
        FF_TRY(keep_snapshot_as_best(run, round));
    if (is_due(&run->best, round)) FF_TRY(ff_keep_best(run));
    if (is_due(&run->checkpoint, round) ||
        ff_limits_need_checkpoint(&run->limits, &run->journal, run->checkpoint.round)) {
        FF_TRY(ff_keep_checkpoint(run));
        FF_TRY(ff_keep_settings(run));
    }
    const bool fresh = run->report.round && ff_now() - run->report.when < 1 - run->report.cost;
    if (!fresh) ff_error_free(ff_keep_report(run)); /* only the last report may fail the run */
    return NULL;
}
