#include "train/job.h"
#include "base/clock.h"
#include "base/destination.h"
#include "base/memory.h"
#include "datasets/dataset.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include "train/blas.h"
#include "train/lineage.h"
#include <string.h>

#define CHECKPOINT_SUFFIX ".checkpoint"
#define LEAST_GAIN 0.01 /* in discs of RMSE; less is no more than the rounding of the weights */
enum { CALIBRATION_EFFORT = 2, LISTED_PATHS = 64 };

typedef struct {
    const ff_train_job *job;
    ff_model model;
    uint64_t parent_hash; /* 0 without --init */
    ff_fit_checkpoints checkpoints;
} training;

/* What the command alone tells, and so what a stopped fit has in common with its resumption. */
static ff_lineage asked_lineage(const training *self) {
    const ff_train_job *job = self->job;
    const ff_fit_settings *fit = &job->fit;
    json_t *paths = json_array();
    for (int i = 0; i < job->path_count && i < LISTED_PATHS; i++)
        json_array_append_new(paths, json_string(job->paths[i]));
    json_t *settings = json_pack(
        "{so si si sf sf}", "seed", json_sprintf("%" PRIu64, fit->feed.seed), "epochs", fit->epochs,
        "patience", fit->patience, "rate", fit->rate, "validation", fit->feed.validation);
    return (ff_lineage){.command = "train",
                        .parent = self->parent_hash,
                        .data = json_pack("{so}", "paths", paths),
                        .settings = settings};
}

/* Whether the file at --out is what this same fit wrote when it was stopped. Without
 * `surely`, it need not say that it is unfinished. */
static bool out_is_unfinished_fit(const training *self, bool surely) {
    const char *out = self->job->out;
    if (!ff_path_is_folder(self->checkpoints.parent) || !ff_path_exists(out) ||
        ff_path_is_folder(out))
        return false;
    ff_weights *found = NULL;
    ff_error_free(ff_weights_open(out, &found));
    bool ours = found && ff_model_equal(&found->model, &self->model);
    if (ours) {
        ff_lineage lineage = asked_lineage(self);
        lineage.unfinished = surely;
        ours = ff_lineage_matches(found, &lineage);
    }
    ff_weights_free(found);
    return ours;
}

static ff_error *check_output(const training *self) {
    const ff_train_job *job = self->job;
    const bool stopped_by_old_version = ff_fit_checkpoints_hold_old(&self->checkpoints, NULL);
    if (out_is_unfinished_fit(self, !stopped_by_old_version)) return NULL;
    char init[FF_PATH_MAX] = "";
    if (job->init) FF_TRY(ff_weights_locate(job->init, init));
    ff_dataset *data = NULL;
    FF_TRY(ff_dataset_open(job->paths, job->path_count, NULL, &data));
    const bool is_data = ff_dataset_holds(data, job->out);
    ff_dataset_close(data);
    const char *const inputs[] = {init, job->model.model, job->model.features,
                                  is_data ? job->out : NULL};
    return ff_destination_check(
        job->out,
        (ff_overwrite){.force = job->force, .inputs = inputs, .input_count = FF_COUNT(inputs)});
}

/* Finds out now, rather than after hours of training, whether the result can be saved. */
static ff_error *try_output(const training *self) {
    FF_TRY(check_output(self));
    ff_atomic_file trial;
    FF_TRY(ff_atomic_open(&trial, self->job->out));
    ff_atomic_abandon(&trial);
    return NULL;
}

/* `parent` may be NULL. */
static ff_error *make_trainer(training *self, const ff_weights *parent, ff_trainer **trainer) {
    const ff_train_job *job = self->job;
    ff_model *model = &self->model;
    FF_TRY(ff_model_choose(&job->model, parent ? &parent->model : NULL, job->usual_model, model));
    if (parent && !ff_can_inherit(model, &parent->model))
        return FF_USAGE("--model differs from that of '%s': a network and a linear model have "
                        "nothing in common; leave out one of --model and --init",
                        job->init);
    FF_TRY(ff_fit_check_memory(model, job->fit.feed.memory));
    FF_TRY(try_output(self));
    FF_TRY(ff_trainer_new(model, job->fit.feed.seed, trainer));
    if (parent) ff_trainer_inherit(*trainer, parent, job->fit.feed.progress);
    return NULL;
}

/* The parent is freed at once, since it has no place in the memory budget. */
static ff_error *start_trainer(training *self, ff_trainer **trainer) {
    if (!self->job->init) return make_trainer(self, NULL, trainer);
    ff_weights *parent = NULL;
    FF_TRY(ff_weights_open(self->job->init, &parent));
    self->parent_hash = ff_weights_hash(parent);
    ff_error *error = make_trainer(self, parent, trainer);
    ff_weights_free(parent);
    return error;
}

static ff_error *save(const training *self, const ff_fit_result *result) {
    const ff_train_job *job = self->job;
    FF_TRY(ff_search_calibrate(result->weights, CALIBRATION_EFFORT, job->fit.threads));
    ff_lineage lineage = asked_lineage(self);
    json_object_set_new(lineage.data, "positions", json_integer((json_int_t)result->positions));
    json_object_set_new(lineage.settings, "memory", json_integer((json_int_t)job->fit.feed.memory));
    lineage.cpu_seconds = result->earlier_cpu_seconds + ff_cpu_time();
    lineage.best_epoch = result->best.number;
    lineage.unfinished = result->interrupted;
    FF_TRY(ff_lineage_record(result->weights, &lineage));
    FF_TRY(check_output(self)); /* a file may have come there during the fit */
    FF_TRY(ff_weights_save(result->weights, job->out));
    if (!result->best.validation.all.positions && job->fit.feed.validation > 0)
        ff_progress_note(job->fit.feed.progress,
                         "too few games to hold any out: the fit is not validated");
    return NULL;
}

static bool has_learned(const ff_fit_result *result) {
    return result->rmse <= result->start_rmse - LEAST_GAIN;
}

static ff_error *refuse_fit(const ff_fit_result *result) {
    return FF_FAIL(
        "the fit learned nothing: no epoch beat the starting weights' RMSE of %.2f discs "
        "on %s, so no weights were written; give more data, or another --rate",
        result->start_rmse,
        result->best.validation.all.positions ? "the validation games" : "the data");
}

static void drop_weights(ff_fit_result *result) {
    ff_weights_free(result->weights);
    result->weights = NULL;
}

/* `over` says that the same command would come to nothing else, and so needs no checkpoint. */
static ff_error *conclude(const training *self, ff_fit_result *result, bool *over) {
    if (!result->interrupted) {
        ff_error *error = has_learned(result) ? save(self, result) : refuse_fit(result);
        *over = !error || !has_learned(result);
        return error;
    }
    const bool is_free = !ff_path_exists(self->job->out) || out_is_unfinished_fit(self, true);
    if (is_free && has_learned(result)) return save(self, result);
    drop_weights(result);
    return NULL;
}

ff_error *ff_train(const ff_train_job *job, ff_fit_result *result) {
    *result = (ff_fit_result){0};
    training self = {.job = job};
    if (snprintf(self.checkpoints.parent, FF_PATH_MAX, "%s" CHECKPOINT_SUFFIX, job->out) >=
        FF_PATH_MAX)
        return FF_USAGE("--out is too long a path");
    ff_fit_settings settings = job->fit;
    settings.checkpoints = &self.checkpoints;
    ff_blas_warn(settings.threads, settings.feed.progress);

    ff_trainer *trainer = NULL;
    ff_error *error = start_trainer(&self, &trainer);
    if (!error) error = ff_fit(trainer, job->paths, job->path_count, &settings, result);
    ff_trainer_free(trainer);
    bool over = result->diverged;
    if (!error) error = conclude(&self, result, &over);
    ff_fit_checkpoints_close(&self.checkpoints, over);
    if (error) drop_weights(result);
    return error;
}
