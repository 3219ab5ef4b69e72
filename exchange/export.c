#include "exchange/export.h"
#include "base/memory.h"
#include "base/random.h"
#include "exchange/engines/convert.h"
#include "exchange/exports/runtime.h"
#include "exchange/flat_file.h"
#include "exchange/model_size.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include <inttypes.h>
#include <unistd.h>

enum { CALIBRATION_EFFORT = 2, NOTE_SIZE = 160 };

typedef struct {
    const ff_export_job *job;
    ff_export_result *result;
    ff_weights *source;
    ff_weights *copy; /* what was distilled, or NULL */
    ff_export_settings settings;
    ff_bytes file;
} exporting;

static ff_error *distil(exporting *self, const ff_model *model, const char *into) {
    const ff_distillation *distillation = &self->job->distillation;
    char note[NOTE_SIZE];
    snprintf(note, sizeof note, "Distilling into %s from %" PRIu64 " games of self-play", into,
             distillation->games);
    ff_progress_note(distillation->progress, note);
    self->result->method = FF_DISTILLED;
    ff_weights_free(self->copy);
    self->copy = NULL;
    return self->job->distiller.distil(self->source, model, distillation, &self->copy);
}

static ff_error *measure(exporting *self, const ff_weights *copy) {
    const ff_export_job *job = self->job;
    return job->distiller.compare(self->source, copy, &job->distillation, &self->result->error);
}

/* ---- To another engine ---- */

static ff_error *fit_engine(exporting *self, const ff_engine_format *engine) {
    ff_weights *zero = NULL;
    FF_TRY(ff_engine_weights_new(engine, &zero));
    char into[NOTE_SIZE];
    snprintf(into, sizeof into, "%s's patterns", engine->name);
    ff_error *error =
        ff_weights_nest(self->source, zero->set) ? NULL : distil(self, &zero->model, into);
    ff_weights_free(zero);
    return error;
}

static ff_error *write_for_engine(exporting *self, const ff_engine_format *engine) {
    self->result->method = FF_CONVERTED;
    FF_TRY(fit_engine(self, engine));
    ff_weights *converted = NULL;
    FF_TRY(ff_engine_convert(engine, self->copy ? self->copy : self->source, &converted,
                             &self->result->clamped));
    ff_error *error = engine->write(converted, &self->file);
    ff_weights_free(converted);
    if (error) return error;
    if (self->file.failed) return FF_NO_MEMORY();

    /* The error is that of the file's own bytes, read back as the engine would. */
    ff_weights *written = NULL;
    FF_TRY(ff_weights_open_memory(self->result->path, self->file.data, self->file.size, &written));
    error = measure(self, written);
    ff_weights_free(written);
    return error;
}

/* ---- To a format that holds any model ---- */

static ff_error *write_whole(exporting *self, const ff_weights *weights) {
    self->file.size = 0;
    FF_TRY(self->job->format->write(weights, &self->settings, &self->file));
    return self->file.failed ? FF_NO_MEMORY() : NULL;
}

static bool fits(const exporting *self) {
    return !self->job->max_size || self->file.size <= self->job->max_size;
}

/* Text and compression make a file's size depend on its values. These are a little more varied
 * than trained ones, and so foretell the size before the work is done. */
static ff_error *write_random_weights(exporting *self, const ff_model *model) {
    static const int32_t largest[] = {[FF_INT8] = 64, [FF_INT16] = 4000, [FF_INT32] = 1000000};
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_new(model, &weights));
    ff_random random = ff_random_stream(0, 0);
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        const int32_t limit = largest[tensor->type];
        for (size_t i = 0, count = ff_tensor_count(tensor); i < count; i++)
            ff_tensor_set(tensor, i, (int32_t)ff_random_below(&random, 2 * limit) - limit);
    }
    ff_error *error = write_whole(self, weights);
    ff_weights_free(weights);
    return error;
}

static ff_error *write_distilled(exporting *self, const ff_model *model) {
    char into[NOTE_SIZE];
    snprintf(into, sizeof into, "a network of %" PRIu32 " rows and width %d", model->rows,
             model->layers.width);
    FF_TRY(distil(self, model, into));
    FF_TRY(ff_search_calibrate(self->copy, CALIBRATION_EFFORT, self->job->distillation.threads));
    return write_whole(self, self->copy);
}

/* `smallest` is the size of the smallest built-in model's file. */
static ff_error *refuse_size(const exporting *self, uint64_t whole, uint64_t smallest) {
    char what[NOTE_SIZE];
    snprintf(what, sizeof what, "with --to %s %s", self->job->format->name,
             whole < smallest ? "this evaluator" : "the smallest built-in model");
    return ff_size_refusal(what, whole < smallest ? whole : smallest, self->job->max_size);
}

/* Goes down the built-in models until one's file fits. */
static ff_error *write_smaller(exporting *self) {
    const uint64_t whole = self->file.size;
    ff_model model;
    bool has_smaller = true;
    for (uint64_t flat = self->job->max_size; has_smaller; flat = ff_flat_size(&model) - 1) {
        FF_TRY(ff_model_below(flat, &model, &has_smaller));
        FF_TRY(write_random_weights(self, &model));
        if (fits(self)) FF_TRY(write_distilled(self, &model));
        if (fits(self)) return measure(self, self->copy);
    }
    return refuse_size(self, whole, self->file.size);
}

static ff_error *make_file(exporting *self) {
    const ff_export_format *format = self->job->format;
    if (format->engine) return write_for_engine(self, format->engine);
    FF_TRY(write_whole(self, self->source));
    return fits(self) ? NULL : write_smaller(self);
}

/* ---- The files ---- */

static ff_error *write_folder(const exporting *self) {
    const ff_export_job *job = self->job;
    FF_TRY(ff_sources_write(job->format->name, job->out, self->settings.prefix));
    return job->book_path ? ff_export_write(self->result->book, job->book.data, job->book.size)
                          : NULL;
}

static ff_error *save(exporting *self) {
    const bool makes_folder = self->job->format->has_sources && !ff_path_exists(self->job->out);
    ff_atomic_file file; /* opened first, so that a bad path fails before the work */
    FF_TRY(ff_atomic_open(&file, self->result->path));
    ff_error *error = make_file(self);
    if (error) error = FF_WRAP(error, "nothing was exported");
    if (!error && self->job->format->has_sources) error = write_folder(self);
    if (!error) {
        fwrite(self->file.data, 1, self->file.size, file.stream);
        error = ff_export_commit(&file);
    }
    ff_atomic_abandon(&file);
    if (error && makes_folder) rmdir(self->job->out); /* only if it is empty */
    self->result->bytes = self->file.size;
    return error;
}

static ff_error *check_job(const ff_export_job *job) {
    if (job->max_size && job->format->engine)
        return FF_USAGE("the size of %s's file follows from its patterns; drop --max-size",
                        job->format->name);
    if (job->prefix && !job->format->has_prefix)
        return FF_USAGE("--prefix is for --to runtime and --to c; drop it");
    if (job->book_path && !job->format->has_book)
        return FF_USAGE("--book is for --to engine; `book export` writes other engines' books");
    return NULL;
}

static ff_error *check_destinations(const exporting *self) {
    const ff_export_job *job = self->job;
    char weights[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(job->weights, weights));
    const char *const inputs[] = {weights, job->book_path};
    const ff_overwrite rule = {
        .force = job->force, .inputs = inputs, .input_count = FF_COUNT(inputs)};
    FF_TRY(ff_destination_check(self->result->path, rule));
    if (job->book_path) FF_TRY(ff_destination_check(self->result->book, rule));
    if (!job->format->has_sources) return NULL;
    return ff_sources_check(job->format->name, job->out, self->settings.prefix, rule);
}

ff_error *ff_export(const ff_export_job *job, ff_export_result *result) {
    *result = (ff_export_result){.method = FF_EXACT_COPY};
    exporting self = {.job = job, .result = result, .settings.path = result->path};
    FF_TRY(check_job(job));
    FF_TRY(ff_prefix_parse(job->prefix, self.settings.prefix));
    FF_TRY(ff_export_path(job->format, job->out, self.settings.prefix, result->path));
    if (job->format->has_book) FF_TRY(ff_path_join(result->book, job->out, FF_ENGINE_BOOK_FILE));
    FF_TRY(check_destinations(&self));
    FF_TRY(ff_weights_open(job->weights, &self.source));
    ff_error *error = save(&self);
    free(self.file.data);
    free(self.settings.wasm.data);
    ff_weights_free(self.copy);
    ff_weights_free(self.source);
    return error;
}
