/* Opening a run's folder: a new run, or the one that is there. */
#include "base/threads.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"
#include "learn/run.h"
#include "learn/settings/define.h"
#include "learn/settings/kernel.h"
#include "train/blas.h"
#include "train/checkpoint.h"
#include <math.h>
#include <string.h>

static ff_error *read_history(ff_run_record *record) {
    const ff_path metrics = ff_folder_file(&record->folder, FF_METRICS_FILE);
    if (!ff_path_exists(metrics.text) &&
        ff_path_exists(ff_folder_file(&record->folder, FF_BEST_FILE).text))
        return FF_FAIL("'%s' is missing, so the run cannot resume; name a new folder (--init "
                       "carries the weights over)",
                       metrics.text);
    return ff_history_read(&record->history, metrics.text);
}

static ff_error *resume(ff_run *run, const ff_asked *asked, const char *manifest) {
    ff_run_record *record = &run->record;
    ff_manifest_free(&record->manifest);
    FF_TRY(ff_manifest_read(manifest, &record->manifest));
    FF_TRY(ff_checkpoints_refuse_newer(ff_folder_of(&record->folder, FF_CHECKPOINT).text));
    FF_TRY(ff_define_resumed_run(asked, run->progress, record));
    ff_weights *init = NULL;
    if (!asked->init && record->manifest.init_hash)
        ff_error_free(ff_weights_open(ff_folder_file(&record->folder, FF_INIT_FILE).text, &init));
    ff_error *error =
        ff_capacity_find(&record->manifest, init ? init : asked->init, &run->capacity);
    ff_weights_free(init);
    return error;
}

/* Settings that cannot work are refused before the folder is made. */
static ff_error *open_record(ff_run *run, const ff_learn_request *request, const ff_asked *asked) {
    ff_run_record *record = &run->record;
    char manifest[FF_PATH_MAX];
    FF_TRY(ff_path_join(manifest, request->folder, FF_MANIFEST_FILE));
    const bool is_new = !ff_path_exists(manifest);
    if (is_new) {
        FF_TRY(ff_define_new_run(asked, run->ranks->cluster.processors, &record->manifest));
        FF_TRY(ff_capacity_find(&record->manifest, asked->init, &run->capacity));
    }
    FF_TRY(ff_folder_open(&record->folder, request->folder, run->progress));
    FF_TRY(read_history(record));
    /* Until the lock was taken, another process might have begun the run. */
    return is_new && !ff_path_exists(manifest) ? NULL : resume(run, asked, manifest);
}

static ff_error *keep_init(const ff_run_record *record, const ff_weights *init) {
    const ff_path path = ff_folder_file(&record->folder, FF_INIT_FILE);
    ff_weights *kept = NULL;
    if (ff_path_exists(path.text)) ff_error_free(ff_weights_open(path.text, &kept));
    const bool whole = kept && ff_weights_hash(kept) == record->manifest.init_hash;
    ff_weights_free(kept);
    if (whole) return NULL;
    FF_TRY(ff_folder_keep_file(&record->folder, FF_INIT_FILE, record->progress));
    return ff_weights_save(init, path.text);
}

static ff_error *read_openings(ff_run *run, const char *path) {
    const ff_manifest *manifest = &run->record.manifest;
    ff_openings_free(&run->openings);
    FF_TRY(ff_openings_read(&run->openings, &(ff_opening_file){.path = path},
                            manifest->settings.reversi, NULL));
    if (ff_openings_hash(&run->openings) == manifest->openings_hash) return NULL;
    return FF_FAIL("'%s' holds other openings", path);
}

/* Games always begin from the folder's copy, so that a resumed run cannot differ. */
static ff_error *load_openings(ff_run *run, const ff_openings *asked) {
    const ff_path path = ff_folder_file(&run->record.folder, FF_OPENINGS_FILE);
    ff_error *error = read_openings(run, path.text);
    if (error && asked->count) {
        ff_error_free(error);
        FF_TRY(ff_folder_keep_file(&run->record.folder, FF_OPENINGS_FILE, run->progress));
        FF_TRY(ff_openings_save(asked, path.text));
        error = read_openings(run, path.text);
    }
    return error ? FF_WRAP(error, "cannot read the run's openings (give --openings again)") : NULL;
}

/* Finds which round's weights a file holds, and refuses one that holds none of them. */
static ff_error *check_weights_file(const ff_run *run, const char *name, bool force,
                                    ff_saved_weights *saved) {
    const ff_path path = ff_folder_file(&run->record.folder, name);
    *saved = ff_run_open_saved(&run->record, name);
    if (saved->weights || force || !ff_path_exists(path.text)) return NULL;
    return FF_USAGE("'%s' holds none of this run's weights; move it away, or give --force to "
                    "replace it",
                    path.text);
}

/* Weights are calibrated only at the end of a run, or when it is stopped. */
static bool is_final(const ff_run *run, const ff_saved_weights *saved) {
    return saved->round == run->record.history.count && saved->weights->calibration_count;
}

/* If nothing is left to do, gives the final weights to the learner. */
static ff_error *check_weights_files(ff_run *run, bool force) {
    ff_saved_weights best = {0};
    ff_saved_weights last = {0};
    ff_error *error = check_weights_file(run, FF_BEST_FILE, force, &best);
    if (!error) error = check_weights_file(run, FF_LAST_FILE, force, &last);
    const ff_folder *folder = &run->record.folder;
    ff_saved_weights *final = !error && is_final(run, &last) ? &last : &best;
    run->is_complete =
        !error && ff_run_is_finished(&run->record) && best.weights && is_final(run, final);
    if (run->is_complete) {
        ff_learner_play_with(&run->learner, final->weights);
        final->weights = NULL;
        if (final == &best) /* before 0.3.0 there was then no last.h5 */
            error = ff_folder_copy(folder, ff_folder_file(folder, FF_BEST_FILE).text, FF_LAST_FILE);
    }
    ff_weights_free(best.weights);
    ff_weights_free(last.weights);
    return error;
}

static ff_error *read_inputs(const ff_learn_request *request, ff_asked *asked) {
    const ff_settings *settings = request->settings;
    if (settings->given[FF_SET_INIT]) FF_TRY(ff_weights_open(settings->init, &asked->init));
    if (!settings->given[FF_SET_OPENINGS]) return NULL;
    ff_opening_file file = request->opening_file;
    file.path = settings->openings;
    return ff_openings_read(&asked->openings, &file, settings->reversi, request->progress);
}

static ff_error *open_folder(ff_run *run, const ff_learn_request *request) {
    ff_asked asked = {.settings = request->settings};
    ff_error *error = read_inputs(request, &asked);
    if (!error) error = open_record(run, request, &asked);
    if (!error) error = check_weights_files(run, request->force);
    if (!error && asked.init) error = keep_init(&run->record, asked.init);
    if (!error && run->record.manifest.openings_hash) error = load_openings(run, &asked.openings);
    ff_weights_free(asked.init);
    ff_openings_free(&asked.openings);
    return error ? error : ff_run_write_definition(&run->record);
}

/* Search and training change between releases, and with them every game and weight. */
static void warn_of_release(const ff_run *run, const ff_settings *asked) {
    const ff_run_record *record = &run->record;
    const int rounds = record->history.count;
    if (!rounds && asked->given[FF_SET_RELEASE] && strcmp(asked->release, FF_VERSION) != 0)
        ff_progress_notef(run->progress,
                          "the settings are those of flipforge %s, and a run repeats only within a "
                          "version, so the weights' hash will differ",
                          asked->release);
    if (strcmp(record->manifest.release, FF_VERSION) == 0 || ff_run_is_finished(record)) return;
    ff_progress_notef(
        run->progress, "flipforge %s began this run; it goes on with %s", record->manifest.release,
        ff_run_known_plan(record, rounds + 1) ? "the given plans, as today's version plays them"
                                              : "today's schedule");
}

static void warn(const ff_run *run, const ff_learn_request *request) {
    const ff_manifest *manifest = &run->record.manifest;
    warn_of_release(run, request->settings);
    const bool replays = request->settings->given[FF_SET_BLAS] && !run->record.history.count;
    const char *recorded = replays ? request->settings->blas : manifest->blas;
    if (!ff_kernels_agree(recorded, ff_trainer_blas()))
        ff_progress_notef(
            run->progress,
            "the run recorded the OpenBLAS kernel %s, which cannot run here; with %s, "
            "the weights' hash will differ",
            recorded, ff_trainer_blas());
    if (run->ranks->kernels_differ)
        ff_progress_note(run->progress,
                         "the ranks have different OpenBLAS kernels, so no replay will "
                         "give this run's hash; set " FF_KERNEL_VARIABLE " for all of them");
    ff_blas_warn(run->ranks->cluster.threads, run->progress);
    if (manifest->init_hash && !manifest->warm && !run->record.history.count)
        ff_progress_note(run->progress,
                         "the model inherits nothing from the --init weights, so they "
                         "only play the first round");
}

static void tick(void *context, const char *unit, double done, double total) {
    (void)unit;
    (void)done;
    (void)total;
    ff_run *run = context;
    const ff_settings *settings = &run->record.manifest.settings;
    const double budget = ff_budget_seconds(settings);
    if (budget > 0)
        ff_progress_report(run->progress, "seconds", fmin(budget, ff_run_clock_read(&run->clock)),
                           budget);
    else
        ff_progress_report(run->progress, "rounds", run->record.history.count, settings->rounds);
}

static void connect_parts(ff_run *run, const ff_learn_request *request) {
    const ff_settings *settings = &run->record.manifest.settings;
    ff_ranks *ranks = run->ranks;
    run->ticking = (ff_progress){.report = tick, .context = run, .stop = &run->clock.stop};
    run->rules = (ff_game_rules){.ranks = ranks,
                                 .seed = settings->seed,
                                 .reversi = settings->reversi,
                                 .openings = run->openings.count ? &run->openings : NULL,
                                 .progress = &run->ticking};
    run->learner.seed = settings->seed;
    run->learner.threads = ranks->cluster.threads;
    run->learner.ranks = ranks;
    run->planner = (ff_planner){.record = &run->record,
                                .capacity = &run->capacity,
                                .processors = ranks->cluster.processors,
                                .own_processors = ranks->cluster.own_processors,
                                .progress = run->progress};
    run->saver = (ff_saver){.record = &run->record,
                            .capacity = &run->capacity,
                            .learner = &run->learner,
                            .draw = request->draw};
    /* Two rounds, one of them waiting, leave a third of the room for positions. */
    run->matches = (ff_progress_matches){.record = &run->record,
                                         .ranks = ranks,
                                         .clock = &run->clock,
                                         .progress = run->progress,
                                         .spare_memory = run->capacity.memory / 3};
}

double ff_run_cpu_time(const ff_run *run) {
    return ff_own_cpu_time() + run->ranks->cluster.others_cpu - run->cpu_zero;
}

ff_error *ff_run_open(ff_run *run, const ff_learn_request *request) {
    run->progress = run->record.progress = request->progress;
    run->cpu_zero = ff_own_cpu_time() + run->ranks->cluster.others_cpu;
    FF_TRY(ff_run_clock_start(&run->clock, run->progress));
    FF_TRY(open_folder(run, request));
    connect_parts(run, request);
    return ff_check_shards(&run->record, run->progress);
}

ff_error *ff_run_begin(ff_run *run, const ff_learn_request *request) {
    warn(run, request);
    const bool resumed = run->record.history.count;
    FF_TRY(ff_restore_start(&run->record, resumed ? NULL : run->progress, &run->learner));
    ff_saver_start(&run->saver);
    FF_TRY(ff_restore(&run->saver, run->progress));
    FF_TRY(ff_progress_matches_start(&run->matches, run->learner.weights));
    if (!resumed) return NULL;
    /* Neither the lost round nor the restoring counts against the budget. */
    const ff_round_metrics *last = ff_history_last(&run->record.history);
    ff_run_clock_set(&run->clock, last->seconds);
    run->cpu_zero += ff_run_cpu_time(run) - last->cpu_seconds;
    return NULL;
}

void ff_run_end(ff_run *run) {
    ff_progress_matches_free(&run->matches);
    ff_learner_clear(&run->learner);
    ff_run_clock_stop(&run->clock);
    ff_openings_free(&run->openings);
    ff_run_record_close(&run->record);
}
