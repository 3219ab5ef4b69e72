/* Opening a run's folder: a new run, or the one that is there. */
#include "base/clock.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"
#include "learn/run.h"
#include "learn/settings/define.h"
#include "learn/settings/kernel.h"
#include "train/blas.h"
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
    FF_TRY(ff_refuse_newer_checkpoints(&record->folder));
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
        FF_TRY(ff_define_new_run(asked, request->ranks->processors, &record->manifest));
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
    if (record->history.count) ff_error_free(ff_weights_open(path.text, &kept));
    const bool whole = kept && ff_weights_hash(kept) == record->manifest.init_hash;
    ff_weights_free(kept);
    return whole ? NULL : ff_weights_save(init, path.text);
}

/* Games always begin from the folder's copy, so that a resumed run cannot differ. */
static ff_error *load_openings(ff_run *run, const ff_openings *asked) {
    const ff_manifest *manifest = &run->record.manifest;
    const ff_path path = ff_folder_file(&run->record.folder, FF_OPENINGS_FILE);
    if (asked->count) FF_TRY(ff_openings_save(asked, path.text));
    ff_error *error = ff_openings_read(&run->openings, &(ff_opening_file){.path = path.text},
                                       manifest->settings.reversi, NULL);
    if (!error && ff_openings_hash(&run->openings) != manifest->openings_hash)
        error = FF_FAIL("'%s' holds other openings", path.text);
    return error ? FF_WRAP(error, "cannot read the run's openings (give --openings again)") : NULL;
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
    if (request->ranks->kernels_differ)
        ff_progress_note(run->progress,
                         "the ranks have different OpenBLAS kernels, so no replay will "
                         "give this run's hash; set " FF_KERNEL_VARIABLE " for all of them");
    ff_blas_warn(request->ranks->threads, run->progress);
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
    ff_ranks *ranks = request->ranks;
    run->ticking = (ff_progress){.report = tick, .context = run, .stop = &run->clock.stop};
    run->rules = (ff_game_rules){.ranks = ranks,
                                 .seed = settings->seed,
                                 .reversi = settings->reversi,
                                 .openings = run->openings.count ? &run->openings : NULL,
                                 .progress = &run->ticking};
    run->learner = (ff_learner){.seed = settings->seed, .threads = ranks->threads, .ranks = ranks};
    run->planner = (ff_planner){.record = &run->record,
                                .capacity = &run->capacity,
                                .processors = ranks->processors,
                                .own_processors = ranks->own_processors,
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
    return ff_cpu_time() + run->rules.ranks->others_cpu - run->cpu_zero;
}

ff_error *ff_run_begin(ff_run *run, const ff_learn_request *request) {
    run->progress = request->progress;
    run->cpu_zero = ff_cpu_time();
    FF_TRY(ff_run_clock_start(&run->clock, run->progress));
    FF_TRY(open_folder(run, request));
    warn(run, request);
    connect_parts(run, request);
    const bool resumed = run->record.history.count;
    FF_TRY(ff_restore_start(&run->record, resumed ? NULL : run->progress, &run->learner));
    ff_saver_start(&run->saver);
    FF_TRY(ff_restore(&run->saver, &run->rules, run->progress));
    FF_TRY(ff_progress_matches_start(&run->matches, run->learner.weights));
    if (!resumed) return NULL;
    /* Neither the lost round nor the restoring counts against the budget. */
    const ff_round_metrics *last = ff_history_last(&run->record.history);
    ff_run_clock_set(&run->clock, last->seconds);
    run->cpu_zero += ff_run_cpu_time(run) - last->cpu_seconds;
    run->saver.checkpoint.when = ff_now();
    return NULL;
}

void ff_run_end(ff_run *run) {
    ff_progress_matches_free(&run->matches);
    ff_learner_clear(&run->learner);
    ff_run_clock_stop(&run->clock);
    ff_openings_free(&run->openings);
    ff_run_record_close(&run->record);
}
