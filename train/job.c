#include "train/job.h"
#include "base/clock.h"
#include "base/json/json.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include "train/blas.h"
#include <stdlib.h>
#include <string.h>

#define CHECKPOINT_SUFFIX ".checkpoint"
enum { CALIBRATION_EFFORT = 2, LISTED_PATHS = 64, LINEAGE_DIGITS = 10 };

/* Whether `path` exists, and is the input or lies within it. */
static bool would_replace(const char *path, const char *input) {
    char real_path[FF_PATH_MAX];
    char real_input[FF_PATH_MAX];
    if (!input || !realpath(path, real_path) || !realpath(input, real_input)) return false;
    const size_t length = strlen(real_input);
    if (strncmp(real_path, real_input, length) != 0) return false;
    return real_path[length] == '\0' || real_path[length] == '/';
}

/* Finds out now, rather than after hours of training, whether the result can be saved. */
static ff_error *check_output(const ff_train_job *job) {
    bool replaces = would_replace(job->out, job->init) ||
                    would_replace(job->out, job->model.features) ||
                    would_replace(job->out, job->model.model);
    for (int i = 0; i < job->path_count; i++) replaces |= would_replace(job->out, job->paths[i]);
    if (replaces) return FF_USAGE("--out '%s' would replace an input; name another file", job->out);
    ff_atomic_file trial;
    FF_TRY(ff_atomic_open(&trial, job->out));
    ff_atomic_abandon(&trial);
    return NULL;
}

/* `parent` may be NULL. */
static ff_error *make_trainer(const ff_train_job *job, const ff_weights *parent,
                              ff_trainer **trainer) {
    ff_model model;
    FF_TRY(ff_model_choose(&job->model, parent ? &parent->model : NULL, job->usual_model, &model));
    if (parent && !ff_can_inherit(&model, &parent->model))
        return FF_USAGE("--model differs from that of '%s': a network and a linear model have "
                        "nothing in common; leave out one of --model and --init",
                        job->init);
    FF_TRY(ff_fit_check_memory(&model, job->fit.feed.memory));
    FF_TRY(ff_trainer_new(&model, job->fit.feed.seed, trainer));
    if (parent) ff_trainer_inherit(*trainer, parent, job->fit.feed.progress);
    return NULL;
}

/* The parent is freed at once, since it has no place in the memory budget. */
static ff_error *start_trainer(const ff_train_job *job, ff_trainer **trainer,
                               uint64_t *parent_hash) {
    if (!job->init) return make_trainer(job, NULL, trainer);
    ff_weights *parent = NULL;
    FF_TRY(ff_weights_open(job->init, &parent));
    *parent_hash = ff_weights_hash(parent);
    ff_error *error = make_trainer(job, parent, trainer);
    ff_weights_free(parent);
    return error;
}

static json_t *data_json(const ff_train_job *job, const ff_fit_result *result) {
    json_t *paths = json_array();
    for (int i = 0; i < job->path_count && i < LISTED_PATHS; i++)
        json_array_append_new(paths, json_string(job->paths[i]));
    return json_pack("{so sI}", "paths", paths, "positions", (json_int_t)result->positions);
}

static json_t *settings_json(const ff_fit_settings *fit) {
    return json_pack("{so si si sf sf sI ss}", "seed", json_sprintf("%" PRIu64, fit->feed.seed),
                     "epochs", fit->epochs, "patience", fit->patience, "rate", fit->rate,
                     "validation", fit->feed.validation, "memory", (json_int_t)fit->feed.memory,
                     "blas", ff_trainer_blas());
}

static char *lineage_text(const ff_train_job *job, const ff_fit_result *result,
                          uint64_t parent_hash) {
    json_auto_t *object =
        json_pack("{ss ss so? so so si sf}", "command", "train", "version", FF_VERSION, "parent",
                  job->init ? ff_hash_to_json(parent_hash) : NULL, "data", data_json(job, result),
                  "settings", settings_json(&job->fit), "best_epoch", result->best.number,
                  "cpu_seconds", result->earlier_cpu_seconds + ff_cpu_time());
    return json_dumps(object, JSON_REAL_PRECISION(LINEAGE_DIGITS));
}

static ff_error *save(const ff_train_job *job, const ff_fit_result *result, uint64_t parent_hash) {
    ff_weights *weights = result->weights;
    FF_TRY(ff_search_calibrate(weights, CALIBRATION_EFFORT, job->fit.threads));
    free(weights->lineage);
    weights->lineage = lineage_text(job, result, parent_hash);
    FF_TRY(ff_weights_save(weights, job->out));
    const ff_progress *progress = job->fit.feed.progress;
    if (!result->best.validation.all.positions && job->fit.feed.validation > 0)
        ff_progress_note(progress, "too few games to hold any out: the fit is not validated");
    if (!result->best.number)
        ff_progress_note(progress, "no epoch beat the starting weights, so those were written; "
                                   "try more data or a lower --rate");
    return NULL;
}

ff_error *ff_train(const ff_train_job *job, ff_fit_result *result) {
    *result = (ff_fit_result){0};
    FF_TRY(check_output(job));
    ff_fit_checkpoints checkpoints = {0};
    if (snprintf(checkpoints.parent, FF_PATH_MAX, "%s" CHECKPOINT_SUFFIX, job->out) >= FF_PATH_MAX)
        return FF_USAGE("--out is too long a path");
    ff_fit_settings settings = job->fit;
    settings.checkpoints = &checkpoints;
    ff_blas_warn(settings.threads, settings.feed.progress);

    ff_trainer *trainer = NULL;
    uint64_t parent_hash = 0;
    ff_error *error = start_trainer(job, &trainer, &parent_hash);
    if (!error) error = ff_fit(trainer, job->paths, job->path_count, &settings, result);
    ff_trainer_free(trainer);
    if (!error) error = save(job, result, parent_hash);
    ff_fit_checkpoints_close(&checkpoints, !error && !result->interrupted);
    if (!error) return NULL;
    ff_weights_free(result->weights);
    result->weights = NULL;
    return error;
}
