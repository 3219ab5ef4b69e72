#include "learn/learn.h"
#include "exchange/weights_file.h"
#include "learn/note.h"
#include "learn/run.h"
#include "search/calibrate.h"
#include <inttypes.h>
#include <math.h>

enum { RETRIES = 4 }; /* of a round that diverges, each with a quarter of the step */

static void tick(void *context, const char *unit, double done, double total) {
    (void)unit, (void)done, (void)total;
    const ff_run *run = context;
    const double budget = ff_run_budget(run);
    if (budget > 0)
        ff_progress_report(run->progress, "seconds", fmin(budget, ff_run_seconds(run)), budget);
    else
        ff_progress_report(run->progress, "rounds", run->journal.count,
                           run->manifest.settings.rounds);
}

static void note_figures(const ff_run *run) {
    const ff_round_metrics *last = ff_journal_last(&run->journal);
    const long seconds = lround(last->seconds);
    ff_note(run->progress,
            "%3ld:%02ld  round %-4d %9" PRIu64 " games  depth %d  loss %5.2f  Elo %+5.0f (%+.0f to "
            "%+.0f)",
            seconds / 60, seconds % 60, last->round, last->games, last->plan.play.depth, last->loss,
            last->elo, last->elo_low, last->elo_high);
}

/* The trainer is spoilt after a divergence, and is rebuilt from the disk. */
static ff_error *advance(ff_run *run) {
    const int round = run->journal.count + 1;
    const int retries = round <= run->manifest.settings.plans.count ? 0 : RETRIES;
    for (int attempt = 0;; attempt++) {
        bool diverged = false;
        FF_TRY(ff_round_make(run, pow(0.25, attempt), &diverged));
        if (!diverged) return NULL;
        run->spoilt = true;
        FF_TRY(ff_state_reset(run));
        FF_TRY(ff_recover(run));
        run->spoilt = false;
        if (attempt == retries) break;
        ff_note(run->progress, "round %d diverged; trying it again with a smaller step", round);
    }
    if (round > 1) FF_TRY(ff_keep_best(run));
    return FF_FAIL("round %d diverged, and was not kept; start again with a smaller step", round);
}

static ff_error *save_state(void *context) {
    ff_run *run = context;
    FF_TRY(ff_journal_sync(&run->journal));
    FF_TRY(ff_keep_checkpoint(run));
    return ff_keep_settings(run);
}

static ff_error *save_all(ff_run *run, int effort) {
    const int round = run->journal.count;
    if (run->anchor_round == round && run->snapshot_saved < round)
        FF_TRY(ff_keep_snapshot(run, round));
    ff_background_start(&run->background, save_state, run);
    ff_error *error = ff_search_calibrate(run->weights, effort, run->ranks->threads);
    FF_TRY(ff_background_wait(&run->background, error));
    FF_TRY(ff_keep_room(run, 0));
    FF_TRY(ff_keep_best(run));
    return ff_keep_report(run);
}

/* Whether an earlier process got as far as writing the final best.h5. */
static bool best_is_final(const ff_run *run) {
    ff_weights *best = NULL;
    ff_error_free(ff_weights_open(ff_folder_file(&run->folder, FF_BEST_FILE).text, &best));
    const bool final = best && best->calibration_count > 0 &&
                       ff_weights_hash(best) == ff_journal_last(&run->journal)->weights_hash;
    ff_weights_free(best);
    return final;
}

static ff_error *interrupted(ff_run *run, ff_error *error) {
    ff_error_free(error);
    if (run->journal.count && !run->spoilt) FF_TRY(save_all(run, 1));
    return ff_error_new(FF_INTERRUPTED, NULL,
                        "interrupted, with %d rounds saved; the same command resumes",
                        run->journal.count);
}

static ff_error *loop(ff_run *run, ff_learn_result *result) {
    result->already_finished = ff_pace_finished(run);
    if (result->already_finished && best_is_final(run)) return ff_keep_report(run);
    if (run->journal.count) ff_note(run->progress, "resuming after round %d", run->journal.count);
    result->already_finished = false;
    while (!ff_pace_finished(run)) {
        ff_error *error = ff_progress_stopped(run->progress) ? FF_STOPPED() : advance(run);
        if (error) return error->kind == FF_INTERRUPTED ? interrupted(run, error) : error;
        if (run->checked_round == run->journal.count) note_figures(run);
    }
    return save_all(run, ff_pace_calibration_effort(run));
}

ff_error *ff_learn(const ff_learn_request *request, ff_learn_result *result) {
    ff_run *run = calloc(1, sizeof *run);
    if (!run) return FF_NO_MEMORY();
    run->ranks = request->ranks;
    run->progress = request->progress;
    run->draw = request->draw;
    run->ticking = (ff_progress){
        .report = tick, .context = run, .stop = run->progress ? run->progress->stop : NULL};
    run->folder.lock = -1;
    ff_error *error = ff_begin(run, request->folder, request->settings);
    if (!error) error = loop(run, result);
    if (!error) {
        result->last = *ff_journal_last(&run->journal);
        error = ff_path_join(result->best, request->folder, FF_BEST_FILE);
    }
    ff_state_free(run);
    ff_journal_close(&run->journal);
    ff_manifest_free(&run->manifest);
    ff_folder_close(&run->folder);
    free(run);
    return error;
}
