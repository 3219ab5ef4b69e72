#include "learn/folder/record.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"
#include "learn/settings/config.h"
#include <math.h>
#include <string.h>

#define RECORDED_PRECISION 1e-9 /* of a budget in metrics.jsonl */

void ff_run_record_close(ff_run_record *record) {
    ff_history_free(&record->history);
    ff_manifest_free(&record->manifest);
    ff_folder_close(&record->folder);
}

bool ff_run_is_finished(const ff_run_record *record) {
    const ff_settings *settings = &record->manifest.settings;
    const ff_round_metrics *last = ff_history_last(&record->history);
    const double budget = ff_budget_seconds(settings);
    if (budget == 0) return last->round >= settings->rounds;
    return fmax(last->ends_budget, last->seconds) >= budget * (1 - RECORDED_PRECISION) ||
           last->round == FF_MAX_ROUNDS;
}

const ff_round_plan *ff_run_known_plan(const ff_run_record *record, int round) {
    if (round <= record->history.count) return &record->history.rounds[round].plan;
    return ff_given_plan(&record->manifest.settings, round);
}

uint64_t ff_run_weights_hash(const ff_run_record *record, int round) {
    return round ? record->history.rounds[round].weights_hash : record->manifest.init_hash;
}

ff_saved_weights ff_run_open_saved(const ff_run_record *record, const char *name) {
    const ff_path path = ff_folder_file(&record->folder, name);
    ff_weights *weights = NULL;
    if (ff_path_exists(path.text)) ff_error_free(ff_weights_open(path.text, &weights));
    const uint64_t hash = weights ? ff_weights_hash(weights) : 0;
    for (int round = record->history.count; weights && round >= 0; round--)
        if (ff_run_weights_hash(record, round) == hash)
            return (ff_saved_weights){.weights = weights, .round = round};
    ff_weights_free(weights);
    return (ff_saved_weights){.round = -1};
}

/* A file that is there may hold somebody's edit, so it is never overwritten. */
static ff_error *write_model(const ff_run_record *record) {
    const ff_path path = ff_folder_file(&record->folder, FF_MODEL_FILE);
    if (!ff_path_exists(path.text)) {
        char text[FF_MODEL_TEXT];
        ff_model_text(&record->manifest.model, text);
        return ff_file_write(path.text, text, strlen(text));
    }
    ff_model found;
    ff_error *error = ff_model_open(path.text, &found);
    if (!error && ff_model_equal(&found, &record->manifest.model)) return NULL;
    return ff_error_new(FF_BAD_USAGE, error,
                        "'%s' is not this run's model (move it away to resume, or give it to a new "
                        "folder with --init)",
                        path.text);
}

ff_error *ff_run_write_definition(const ff_run_record *record) {
    const ff_path path = ff_folder_file(&record->folder, FF_MANIFEST_FILE);
    /* A folder without its manifest is not a run, so in a new one that comes first. */
    if (ff_path_exists(path.text)) FF_TRY(write_model(record));
    FF_TRY(ff_manifest_write(path.text, &record->manifest));
    FF_TRY(write_model(record));
    const bool is_final = ff_run_is_finished(record) &&
                          ff_path_exists(ff_folder_file(&record->folder, FF_SETTINGS_FILE).text);
    return is_final ? NULL : ff_run_write_settings(record);
}

/* Names the folder's own copies, which no move and no later default can change. */
static ff_error *pin_inputs(const ff_manifest *manifest, ff_settings *repeat) {
    repeat->given[FF_SET_FEATURES] = false;
    repeat->given[FF_SET_WIDTH] = false;
    FF_TRY(ff_settings_set(repeat, FF_SET_MODEL, "model", FF_MODEL_FILE));
    if (manifest->init_hash) FF_TRY(ff_settings_set(repeat, FF_SET_INIT, "init", FF_INIT_FILE));
    if (manifest->init_hash && !manifest->warm)
        FF_TRY(ff_settings_set(repeat, FF_SET_INHERIT, "inherit", "no"));
    if (manifest->openings_hash)
        FF_TRY(ff_settings_set(repeat, FF_SET_OPENINGS, "openings", FF_OPENINGS_FILE));
    FF_TRY(ff_settings_set(repeat, FF_SET_RELEASE, "flipforge", manifest->release));
    return ff_settings_set(repeat, FF_SET_BLAS, "blas", manifest->blas);
}

ff_error *ff_run_write_settings(const ff_run_record *record) {
    const ff_path path = ff_folder_file(&record->folder, FF_SETTINGS_FILE);
    if (!ff_config_is_as_written(path.text))
        FF_TRY(ff_folder_keep_file(&record->folder, FF_SETTINGS_FILE, record->progress));
    ff_settings repeat = record->manifest.settings;
    repeat.plans = (ff_plans){0};
    if (ff_run_is_finished(record)) {
        repeat.given[FF_SET_MINUTES] = false;
        repeat.given[FF_SET_ROUNDS] = true;
        repeat.rounds = record->history.count;
    }
    ff_error *error = pin_inputs(&record->manifest, &repeat);
    for (int round = 1; !error && ff_run_known_plan(record, round); round++)
        error = ff_plans_add(&repeat.plans, ff_run_known_plan(record, round));
    if (!error) error = ff_config_write(path.text, &repeat);
    ff_settings_free(&repeat);
    return error;
}
