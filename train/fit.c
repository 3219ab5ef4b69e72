#include "train/fit.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "exchange/weights_file.h"
#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

enum {
    MEGABYTE = 1 << 20,
    USUAL_MEGABYTES = 2048,
    /* For the program and its libraries, the reader's buffers and the trainer's batches. */
    OVERHEAD_BYTES = 64 * MEGABYTE,
    ERROR_TEXT_SIZE = 4096
};

typedef struct {
    ff_trainer *trainer;
    const ff_fit_settings *settings;
    const ff_progress *progress;
    ff_feed *feed;
    ff_fit_state state;
    ff_weights *latest;
    bool diverged;
    double start_rmse;
    double checkpoint_time; /* of the last one, or of the start */
} fitting;

ff_fit_settings ff_fit_defaults(void) {
    const uint64_t memory = ff_memory_default((uint64_t)USUAL_MEGABYTES * MEGABYTE);
    return (ff_fit_settings){.feed = {.memory = memory, .validation = 0.05},
                             .epochs = 4,
                             .patience = 2,
                             .rate = 1,
                             .threads = 1,
                             .checkpoint_seconds = 60};
}

/* The trainer, the best weights and the latest. */
static uint64_t fixed_memory(const ff_model *model) {
    return OVERHEAD_BYTES + ff_trainer_memory(model) + 2 * ff_weights_memory(model);
}

ff_error *ff_fit_check_memory(const ff_model *model, uint64_t budget) {
    const uint64_t megabytes = fixed_memory(model) / MEGABYTE + 2; /* at least one for positions */
    FF_TRY(ff_memory_check_budget("training this model", megabytes * MEGABYTE,
                                  "use fewer or shorter patterns, or a smaller width"));
    if (budget >= megabytes * MEGABYTE) return NULL;
    return FF_USAGE("this model needs a memory budget of at least %" PRIu64 "M; raise --memory",
                    megabytes);
}

/* A full disk should not end a fit that may yet finish. */
static void save_checkpoint(fitting *fit) {
    ff_fit_checkpoints *checkpoints = fit->settings->checkpoints;
    if (!checkpoints) return;
    ff_error *error =
        ff_fit_checkpoints_save(checkpoints, fit->trainer, &fit->state, fit->progress);
    char text[ERROR_TEXT_SIZE];
    if (error)
        ff_progress_notef(fit->progress, "warning: no checkpoint was saved: %s",
                          ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    fit->checkpoint_time = ff_now();
}

static ff_error *validate(const fitting *fit, const ff_weights *weights, ff_epoch *epoch) {
    const ff_positions *held = ff_feed_validation(fit->feed);
    return ff_assess(weights, held->rows, held->count, fit->settings->threads, &epoch->validation);
}

/* Of the best weights so far. */
static ff_error *measure_rmse(const fitting *fit, double *rmse) {
    ff_assessment errors = fit->state.best.validation;
    const ff_positions *sample = ff_feed_sample(fit->feed);
    if (!errors.all.positions)
        FF_TRY(ff_assess(fit->state.weights, sample->rows, sample->count, fit->settings->threads,
                         &errors));
    *rmse = ff_score_error_rmse(&errors.all);
    return NULL;
}

static uint64_t steps_in_epoch(const fitting *fit) {
    return fit->state.steps - (uint64_t)fit->state.epochs * ff_feed_size(fit->feed);
}

static ff_error *train_chunk(fitting *fit, const ff_position *rows, size_t count) {
    const ff_fit_settings *settings = fit->settings;
    ff_fit_state *state = &fit->state;
    const double planned = (double)ff_feed_size(fit->feed) * settings->epochs;
    const ff_pass pass = {.rate_begin = settings->rate * (1 - (double)state->steps / planned),
                          .rate_end =
                              settings->rate * (1 - (double)(state->steps + count) / planned),
                          .seed = ff_random_stream(settings->feed.seed + 1, state->steps).state,
                          .threads = settings->threads};
    double rmse = 0;
    FF_TRY(ff_trainer_pass(fit->trainer, rows, count, &pass, &rmse));
    fit->diverged = !isfinite(rmse);
    if (fit->diverged) return FF_FAIL("the fit diverged; lower --rate");
    state->steps += count;
    state->squared += rmse * rmse * (double)count;
    ff_progress_report(fit->progress, "positions", (double)state->steps, planned);
    return NULL;
}

static ff_error *finish_epoch(fitting *fit) {
    for (;;) {
        const ff_position *rows = NULL;
        size_t count = 0;
        FF_TRY(ff_feed_next(fit->feed, &rows, &count));
        if (!count) return NULL;
        FF_TRY(train_chunk(fit, rows, count));
        if (ff_progress_stopped(fit->progress)) return FF_STOPPED();
        if (ff_now() - fit->checkpoint_time >= fit->settings->checkpoint_seconds)
            save_checkpoint(fit);
    }
}

/* Validates the weights as they will play, rounded, and keeps them if they are the best so far. */
static ff_error *validate_epoch(fitting *fit) {
    ff_fit_state *state = &fit->state;
    ff_epoch epoch = {.number = state->epochs + 1,
                      .train_rmse = sqrt(state->squared / (double)steps_in_epoch(fit))};
    FF_TRY(ff_trainer_weights(fit->trainer, fit->settings->threads, &fit->latest));
    FF_TRY(validate(fit, fit->latest, &epoch));
    state->epochs = epoch.number;
    state->squared = 0;
    if (fit->settings->on_epoch) fit->settings->on_epoch(fit->settings->context, &epoch);
    const ff_score_error *errors = &epoch.validation.all;
    if (errors->positions && errors->squared >= state->best.validation.all.squared) return NULL;
    ff_weights *beaten = state->weights;
    state->weights = fit->latest;
    state->best = epoch;
    fit->latest = beaten;
    return NULL;
}

static ff_error *run_epochs(fitting *fit) {
    const ff_fit_state *state = &fit->state;
    fit->checkpoint_time = ff_now();
    while (state->epochs < fit->settings->epochs &&
           state->epochs - state->best.number < fit->settings->patience) {
        FF_TRY(finish_epoch(fit));
        FF_TRY(validate_epoch(fit));
    }
    return NULL;
}

/* The checkpoint comes first: the part of an epoch counts for these weights alone, and must not
 * count for the fit that goes on. */
static ff_error *stop_early(fitting *fit) {
    save_checkpoint(fit);
    return steps_in_epoch(fit) ? validate_epoch(fit) : NULL;
}

/* A hash of all that decides the result. The starting weights stand for the model and --init. */
static uint64_t key_of(const fitting *fit) {
    const ff_fit_settings *settings = fit->settings;
    const uint64_t parts[] = {ff_weights_hash(fit->state.weights), ff_feed_hash(fit->feed),
                              (uint64_t)settings->epochs, (uint64_t)settings->patience};
    return XXH3_64bits_withSeed(&settings->rate, sizeof settings->rate,
                                XXH3_64bits(parts, sizeof parts));
}

static ff_error *resume(fitting *fit) {
    ff_fit_checkpoints *checkpoints = fit->settings->checkpoints;
    ff_fit_state *state = &fit->state;
    FF_TRY(ff_fit_checkpoints_resume(checkpoints, key_of(fit), fit->trainer, state, fit->progress));
    if (!checkpoints->number) return NULL;
    ff_progress_notef(fit->progress, "resuming in epoch %d, from '%s'", state->epochs + 1,
                      checkpoints->parent);
    ff_error *error = state->epochs < fit->settings->epochs
                          ? ff_feed_skip(fit->feed, state->epochs, state->steps)
                          : FF_FAIL("it is past the last epoch");
    return error ? FF_WRAP(error, "cannot resume from '%s'", checkpoints->folder) : NULL;
}

/* A fit of 0.2.0 goes on with the split that it began with. Another would put games that it has
 * trained on among the validation games. */
static ff_error *open_feed(fitting *fit, const char *const *paths, int path_count,
                           ff_feed_settings feed) {
    const ff_fit_checkpoints *checkpoints = fit->settings->checkpoints;
    feed.split_by_number = checkpoints && ff_fit_checkpoints_hold_old(checkpoints, NULL);
    FF_TRY(ff_feed_open(paths, path_count, &feed, &fit->feed));
    const uint64_t key = key_of(fit);
    if (!feed.split_by_number || ff_fit_checkpoints_hold_old(checkpoints, &key)) return NULL;
    ff_feed_close(fit->feed);
    feed.split_by_number = false;
    return ff_feed_open(paths, path_count, &feed, &fit->feed);
}

static ff_error *begin(fitting *fit, const char *const *paths, int path_count) {
    const ff_model *model = ff_trainer_model(fit->trainer);
    ff_feed_settings feed = fit->settings->feed;
    FF_TRY(ff_fit_check_memory(model, feed.memory));
    feed.memory -= fixed_memory(model);
    feed.reading.memory = feed.memory;
    FF_TRY(ff_trainer_weights(fit->trainer, fit->settings->threads, &fit->state.weights));
    FF_TRY(open_feed(fit, paths, path_count, feed));
    FF_TRY(ff_memory_check_budget("this fit", fixed_memory(model) + ff_feed_memory(fit->feed),
                                  "lower --memory"));
    FF_TRY(validate(fit, fit->state.weights, &fit->state.best));
    FF_TRY(measure_rmse(fit, &fit->start_rmse));
    return fit->settings->checkpoints ? resume(fit) : NULL;
}

static ff_error *run(fitting *fit, bool *interrupted) {
    ff_error *error = run_epochs(fit);
    *interrupted = error && error->kind == FF_INTERRUPTED && fit->state.steps;
    if (!*interrupted) return error;
    ff_error_free(error);
    return stop_early(fit);
}

ff_error *ff_fit(ff_trainer *trainer, const char *const *paths, int path_count,
                 const ff_fit_settings *settings, ff_fit_result *result) {
    *result = (ff_fit_result){0};
    fitting fit = {.trainer = trainer, .settings = settings, .progress = settings->feed.progress};
    bool interrupted = false;
    ff_error *error = begin(&fit, paths, path_count);
    if (!error) error = run(&fit, &interrupted);
    double rmse = 0;
    if (!error) error = measure_rmse(&fit, &rmse);
    result->diverged = fit.diverged;
    if (error)
        ff_weights_free(fit.state.weights);
    else
        *result = (ff_fit_result){.weights = fit.state.weights,
                                  .best = fit.state.best,
                                  .start_rmse = fit.start_rmse,
                                  .rmse = rmse,
                                  .epochs = fit.state.epochs,
                                  .positions = ff_feed_size(fit.feed),
                                  .earlier_cpu_seconds = fit.state.cpu_seconds,
                                  .interrupted = interrupted};
    ff_feed_close(fit.feed);
    ff_weights_free(fit.latest);
    return error;
}
