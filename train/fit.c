#include "train/fit.h"
#include "base/random.h"
#include <inttypes.h>
#include <math.h>

enum { MEGABYTE = 1 << 20 };
/* For the program and its libraries, the reader's buffers and the trainer's batches. */
static const uint64_t overhead = (uint64_t)64 * MEGABYTE;

typedef struct {
    ff_trainer *trainer;
    const ff_fit_settings *settings;
    ff_feed *feed;
    ff_weights *latest;
    uint64_t steps; /* positions trained on, in all epochs */
    ff_fit_result *result;
} fitting;

ff_fit_settings ff_fit_defaults(void) {
    return (ff_fit_settings){.feed = {.memory = (uint64_t)2048 * MEGABYTE, .validation = 0.05},
                             .epochs = 4,
                             .patience = 2,
                             .rate = 1,
                             .threads = 1};
}

/* The trainer, the best weights and the latest. */
static uint64_t fixed_memory(const ff_model *model) {
    return overhead + ff_trainer_memory(model) + 2 * ff_weights_memory(model);
}

ff_error *ff_fit_check_memory(const ff_model *model, uint64_t budget) {
    const uint64_t least = fixed_memory(model) / MEGABYTE + 2;
    if (budget >= least * MEGABYTE) return NULL;
    return FF_USAGE("this model needs a memory budget of at least %" PRIu64 "M", least);
}

static ff_error *validate(const fitting *fit, const ff_weights *weights, ff_epoch *epoch) {
    const ff_positions *held = ff_feed_validation(fit->feed);
    return ff_assess(weights, held->rows, held->count, fit->settings->threads, &epoch->validation);
}

static ff_error *train_chunk(fitting *fit, const ff_position *rows, size_t count, double *rmse) {
    const ff_fit_settings *settings = fit->settings;
    const double planned = (double)fit->result->positions * settings->epochs;
    const ff_pass pass = {.rate_begin = settings->rate * (1 - (double)fit->steps / planned),
                          .rate_end = settings->rate * (1 - (double)(fit->steps + count) / planned),
                          .seed = ff_random_stream(settings->feed.seed + 1, fit->steps).state,
                          .threads = settings->threads};
    FF_TRY(ff_trainer_pass(fit->trainer, rows, count, &pass, rmse));
    if (!isfinite(*rmse)) return FF_FAIL("the fit diverged; lower the rate");
    fit->steps += count;
    ff_progress_report(settings->feed.progress, "positions", (double)fit->steps, planned);
    return ff_progress_stopped(settings->feed.progress) ? FF_STOPPED() : NULL;
}

static ff_error *train_epoch(fitting *fit, ff_epoch *epoch) {
    const uint64_t before = fit->steps;
    for (double squared = 0;;) {
        const ff_position *rows = NULL;
        size_t count = 0;
        FF_TRY(ff_feed_next(fit->feed, &rows, &count));
        if (!count) return NULL;
        double rmse = 0;
        ff_error *error = train_chunk(fit, rows, count, &rmse);
        squared += rmse * rmse * (double)count;
        epoch->train_rmse = sqrt(squared / (double)(fit->steps - before));
        if (error) return error;
    }
}

/* Validates the weights as they will play, rounded, and keeps them if they are the best so far. */
static ff_error *judge_epoch(fitting *fit, ff_epoch *epoch) {
    ff_fit_result *result = fit->result;
    FF_TRY(ff_trainer_weights(fit->trainer, fit->settings->threads, &fit->latest));
    FF_TRY(validate(fit, fit->latest, epoch));
    result->epochs = epoch->number;
    if (fit->settings->on_epoch) fit->settings->on_epoch(fit->settings->context, epoch);
    const ff_score_error *errors = &epoch->validation.all;
    if (errors->positions && errors->squared >= result->best.validation.all.squared) return NULL;
    ff_weights *beaten = result->weights;
    result->weights = fit->latest;
    result->best = *epoch;
    fit->latest = beaten;
    return NULL;
}

static ff_error *run_epoch(fitting *fit) {
    ff_epoch epoch = {.number = fit->result->epochs + 1};
    const uint64_t before = fit->steps;
    ff_error *error = train_epoch(fit, &epoch);
    if (error && (error->kind != FF_INTERRUPTED || !fit->steps)) return error;
    fit->result->interrupted = error != NULL;
    ff_error_free(error);
    return fit->steps > before ? judge_epoch(fit, &epoch) : NULL;
}

static ff_error *run(fitting *fit, const char *const *paths, int path_count) {
    const ff_fit_settings *settings = fit->settings;
    ff_fit_result *result = fit->result;
    FF_TRY(ff_trainer_weights(fit->trainer, settings->threads, &result->weights));
    ff_feed_settings feed = settings->feed;
    FF_TRY(ff_fit_check_memory(ff_trainer_model(fit->trainer), feed.memory));
    feed.memory -= fixed_memory(ff_trainer_model(fit->trainer));
    FF_TRY(ff_feed_open(paths, path_count, &feed, &fit->feed));
    result->positions = ff_feed_size(fit->feed);
    FF_TRY(validate(fit, result->weights, &result->best));
    while (!result->interrupted && result->epochs < settings->epochs &&
           result->epochs - result->best.number < settings->patience)
        FF_TRY(run_epoch(fit));
    return NULL;
}

ff_error *ff_fit(ff_trainer *trainer, const char *const *paths, int path_count,
                 const ff_fit_settings *settings, ff_fit_result *result) {
    *result = (ff_fit_result){0};
    fitting fit = {.trainer = trainer, .settings = settings, .result = result};
    ff_error *error = run(&fit, paths, path_count);
    ff_feed_close(fit.feed);
    ff_weights_free(fit.latest);
    if (error) {
        ff_weights_free(result->weights);
        result->weights = NULL;
    }
    return error;
}
