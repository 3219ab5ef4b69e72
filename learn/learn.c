#include "learn/run.h"

static ff_error *save_after_interruption(ff_run *run) {
    const int rounds = run->record.history.count;
    /* A learner that was being restored has nothing that the folder lacks. */
    if (rounds && run->learner.rounds == rounds) FF_TRY(ff_save_all(&run->saver, 1, run->progress));
    return ff_error_new(FF_INTERRUPTED, NULL,
                        "interrupted, with %d rounds saved; the same command resumes", rounds);
}

static bool is_complete(const ff_run_record *record) {
    if (!ff_run_is_finished(record)) return false;
    ff_weights *weights = ff_run_open_final_weights(record);
    const bool saved =
        weights && ff_path_exists(ff_folder_file(&record->folder, FF_BEST_FILE).text);
    ff_weights_free(weights);
    return saved;
}

static ff_error *complete(ff_run *run) {
    const int rounds = run->record.history.count;
    if (rounds) ff_progress_notef(run->progress, "resuming after round %d", rounds);
    if (run->saver.trainer_is_lost)
        ff_progress_notef(run->progress, "there is no checkpoint, so training goes on from '%s'",
                          ff_run_last_weights(&run->record).text);
    ff_error *error = ff_run_rounds(run);
    if (!error) return ff_save_all(&run->saver, ff_run_calibration_effort(run), run->progress);
    if (error->kind != FF_INTERRUPTED) return error;
    ff_error_free(error);
    return save_after_interruption(run);
}

static void sum_up(const ff_run_record *record, ff_learn_result *result) {
    result->last = *ff_history_last(&record->history);
    result->last.weights_hash = ff_run_weights_hash(record, result->last.round);
    result->best = record->history.rounds[result->last.best_round];
    result->best.weights_hash = ff_run_weights_hash(record, result->best.round);
    result->last_path = ff_run_last_weights(record);
    result->best_path = ff_folder_file(&record->folder, FF_BEST_FILE);
    result->from_init = record->manifest.init_hash;
    result->beat_start = result->best.over_start.pairs && result->best.over_start.elo.low > 0;
}

ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result) {
    ff_run *run = calloc(1, sizeof *run);
    if (!run) return FF_NO_MEMORY();
    ff_error *error = ff_run_begin(run, request);
    if (!error) {
        result->already_finished = is_complete(&run->record);
        error = result->already_finished ? ff_save_report(&run->saver) : complete(run);
    }
    if (!error) sum_up(&run->record, result);
    ff_run_end(run);
    free(run);
    return error;
}
