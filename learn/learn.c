#include "learn/run.h"

static ff_error *save_after_interruption(ff_run *run) {
    const int rounds = run->record.history.count;
    /* A learner that was being restored has nothing that the folder lacks. */
    if (rounds && run->learner.rounds == rounds) FF_TRY(ff_save_all(&run->saver, 1, run->progress));
    return ff_error_new(FF_INTERRUPTED, NULL,
                        "interrupted, with %d rounds saved; the same command resumes", rounds);
}

static ff_error *complete(ff_run *run, const ff_learn_request *request) {
    FF_TRY(ff_run_begin(run, request));
    const int rounds = run->record.history.count;
    if (rounds) ff_progress_notef(run->progress, "resuming after round %d", rounds);
    ff_error *error = ff_run_rounds(run);
    if (!error) return ff_save_all(&run->saver, ff_run_calibration_effort(run), run->progress);
    if (error->kind != FF_INTERRUPTED) return error;
    ff_error_free(error);
    return save_after_interruption(run);
}

static void sum_up(const ff_run *run, ff_learn_result *result) {
    const ff_run_record *record = &run->record;
    result->already_finished = run->is_complete;
    result->disk_is_full = run->saver.disk_is_full;
    result->last = *ff_history_last(&record->history);
    result->last.weights_hash = ff_run_weights_hash(record, result->last.round);
    result->best = record->history.rounds[result->last.best_round];
    result->best.weights_hash = ff_run_weights_hash(record, result->best.round);
    result->last_path = ff_folder_file(&record->folder, FF_LAST_FILE);
    result->best_path = ff_folder_file(&record->folder, FF_BEST_FILE);
    result->from_init = record->manifest.init_hash;
    result->beat_start = result->best.over_start.pairs && result->best.over_start.elo.low > 0;
}

ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result) {
    ff_run *run = calloc(1, sizeof *run);
    if (!run) return FF_NO_MEMORY();
    ff_ranks alone;
    if (!request->ranks) ff_ranks_alone(&alone, request->settings->threads);
    run->ranks = request->ranks ? request->ranks : &alone;
    ff_error *error = ff_run_open(run, request);
    if (!error) error = run->is_complete ? ff_save_report(&run->saver) : complete(run, request);
    if (!error) sum_up(run, result);
    ff_run_end(run);
    if (!request->ranks) ff_ranks_close(&alone);
    free(run);
    return error;
}
