/* Opening a run's folder: a new run, or the one that is there. */
#include "exchange/weights_file.h"
#include "learn/note.h"
#include "learn/run.h"
#include <string.h>

/* Settings that are plainly wrong are refused before the folder is made. */
static ff_error *settle(ff_run *run, const char *folder, const ff_settings *asked,
                        const ff_weights *init, bool *resumed) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, FF_MANIFEST_FILE));
    if (!ff_path_exists(path))
        FF_TRY(ff_manifest_new(asked, init, run->ranks->processors, &run->manifest));
    FF_TRY(ff_folder_open(&run->folder, folder));
    *resumed = ff_path_exists(path);
    if (!*resumed && !run->manifest.model.lookups)
        return FF_FAIL("'%s' has just been removed", path);
    const ff_path metrics = ff_folder_file(&run->folder, FF_METRICS_FILE);
    if (!ff_path_exists(metrics.text) &&
        ff_path_exists(ff_folder_file(&run->folder, FF_BEST_FILE).text))
        return FF_FAIL("'%s' is missing, so the run cannot resume; name a new folder (--init "
                       "carries the weights over)",
                       metrics.text);
    FF_TRY(ff_journal_open(&run->journal, metrics.text));
    if (!*resumed) return NULL;
    ff_manifest_free(&run->manifest);
    run->manifest = (ff_manifest){0};
    FF_TRY(ff_manifest_read(path, &run->manifest));
    return ff_manifest_resume(&run->manifest, asked, init, &run->journal, run->progress);
}

static ff_error *find_limits(ff_run *run) {
    const uint64_t state_bytes = ff_trainer_memory(&run->manifest.model);
    const ff_weights *init = run->manifest.init_hash ? run->weights : NULL;
    /* Guesses, until each file has been written once. */
    run->checkpoint.cost = 0.002 + (double)state_bytes / 6e8;
    run->best.cost = run->checkpoint.cost;
    return ff_limits_find(&run->manifest.settings, &run->manifest.model, state_bytes, init,
                          &run->limits);
}

static ff_error *write_settings(const ff_run *run) {
    const ff_manifest *manifest = &run->manifest;
    FF_TRY(ff_manifest_write(ff_folder_file(&run->folder, FF_MANIFEST_FILE).text, manifest));
    if (manifest->settings.given[FF_SET_PATTERNS] && !manifest->builtin_set)
        FF_TRY(ff_file_write(ff_folder_file(&run->folder, FF_PATTERNS_FILE).text,
                             manifest->model.features, strlen(manifest->model.features)));
    return ff_keep_settings(run);
}

static ff_error *keep_init(const ff_run *run, const ff_weights *init, bool resumed) {
    const ff_path path = ff_folder_file(&run->folder, FF_INIT_FILE);
    ff_weights *kept = NULL;
    if (resumed) ff_error_free(ff_weights_open(path.text, &kept));
    const bool whole = kept && ff_weights_hash(kept) == run->manifest.init_hash;
    ff_weights_free(kept);
    return whole ? NULL : ff_weights_save(init, path.text);
}

static ff_error *open_folder(ff_run *run, const char *folder, const ff_settings *asked) {
    ff_weights *init = NULL;
    if (asked->given[FF_SET_INIT]) FF_TRY(ff_weights_open(asked->init, &init));
    bool resumed = false;
    ff_error *error = settle(run, folder, asked, init, &resumed);
    if (!error && init) error = keep_init(run, init, resumed);
    ff_weights_free(init);
    if (!error && !resumed && init && !run->manifest.warm)
        ff_note(run->progress, "the --init weights have another model or pattern set, so they only "
                               "play the first round");
    return error;
}

ff_error *ff_begin(ff_run *run, const char *folder, const ff_settings *asked) {
    run->clock_zero = ff_now();
    run->cpu_zero = ff_cpu_time();
    FF_TRY(open_folder(run, folder, asked));
    FF_TRY(ff_state_reset(run));
    FF_TRY(find_limits(run));
    FF_TRY(write_settings(run));
    FF_TRY(ff_recover(run));
    const ff_round_metrics *last = ff_journal_last(&run->journal);
    if (last->round) { /* neither the lost round nor the recovery counts against the budget */
        run->clock_zero = ff_now() - last->seconds;
        run->cpu_zero += ff_run_cpu(run) - last->cpu_seconds;
    }
    run->checkpoint.when = ff_now();
    return NULL;
}
