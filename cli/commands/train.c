#include "base/clock.h"
#include "base/file.h"
#include "base/json/json.h"
#include "cli/assess.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "learn/schedule.h"
#include "search/calibrate.h"
#include "train/fit.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    TYPICAL_BUDGET = 240, /* processor seconds; picks the model and pattern set by default */
    CALIBRATION_EFFORT = 2,
    LISTED_PATHS = 64
};

typedef struct {
    const char *out, *init, *width;
    ff_model_request request;
    bool json;
    ff_texts data;
    ff_fit_settings settings;
    uint64_t parent_hash;
    ff_weights *parent;
    ff_trainer *trainer;
    ff_fit_result result;
} train_job;

/* Whether `path` exists, and is the input or lies within it. */
static bool would_replace(const char *path, const char *input) {
    char real_path[PATH_MAX], real_input[PATH_MAX];
    if (!input || !realpath(path, real_path) || !realpath(input, real_input)) return false;
    const size_t length = strlen(real_input);
    return strncmp(real_path, real_input, length) == 0 &&
           (real_path[length] == '\0' || real_path[length] == '/');
}

/* Finds out now, rather than after hours of training, whether the result can be saved. */
static ff_error *check_output(const train_job *job) {
    if (!job->out) return FF_USAGE("say where to write the weights, with --out FILE");
    bool replaces = would_replace(job->out, job->init) ||
                    would_replace(job->out, job->request.patterns) ||
                    would_replace(job->out, job->request.model);
    for (int i = 0; i < job->data.count; i++)
        replaces |= would_replace(job->out, job->data.items[i]);
    if (replaces) return FF_USAGE("--out '%s' would replace an input; name another file", job->out);
    ff_atomic_file trial;
    FF_TRY(ff_atomic_open(&trial, job->out));
    ff_atomic_abandon(&trial);
    return NULL;
}

static ff_error *make_trainer(train_job *job) {
    if (job->width) FF_TRY(ff_width_parse("--width", job->width, &job->request.width));
    if (job->init) FF_TRY(ff_weights_open(job->init, &job->parent));
    const ff_weights *parent = job->parent;
    ff_model model;
    FF_TRY(ff_model_choose(&job->request, parent ? &parent->model : NULL,
                           ff_schedule_model(TYPICAL_BUDGET), &model));
    if (parent && !ff_can_inherit(&model, &parent->model))
        return FF_USAGE("--model differs from that of '%s': a network and a linear model have "
                        "nothing in common; leave out one of --model and --init",
                        job->init);
    FF_TRY(ff_fit_check_memory(&model, job->settings.feed.memory));
    FF_TRY(ff_trainer_new(&model, job->settings.feed.seed, &job->trainer));
    if (!parent) return NULL;
    job->parent_hash = ff_weights_hash(parent);
    ff_trainer_inherit(job->trainer, parent, job->settings.feed.progress);
    ff_weights_free(job->parent); /* it has no place in the memory budget */
    job->parent = NULL;
    return NULL;
}

static void print_epoch(void *context, const ff_epoch *epoch) {
    (void)context;
    ff_terminal_clear();
    fprintf(stderr, "epoch %d: training RMSE %.3f", epoch->number, epoch->train_rmse);
    const ff_score_error *held = &epoch->validation.all;
    if (held->positions)
        fprintf(stderr, ", validation RMSE %.3f, MAE %.3f", ff_score_error_rmse(held),
                ff_score_error_mae(held));
    fputc('\n', stderr);
}

static char *lineage(const train_job *job) {
    const ff_fit_settings *settings = &job->settings;
    json_t *paths = json_array();
    for (int i = 0; i < job->data.count && i < LISTED_PATHS; i++)
        json_array_append_new(paths, json_string(job->data.items[i]));
    json_t *object = json_pack(
        "{ss ss so? s{so sI} s{so si si sf sf sI ss} si sf}", "command", "train", "version",
        FF_VERSION, "parent", job->init ? ff_hash_to_json(job->parent_hash) : NULL, "data", "paths",
        paths, "positions", (json_int_t)job->result.positions, "settings", "seed",
        json_sprintf("%" PRIu64, settings->feed.seed), "epochs", settings->epochs, "patience",
        settings->patience, "rate", settings->rate, "validation", settings->feed.validation,
        "memory", (json_int_t)settings->feed.memory, "blas", ff_trainer_blas(), "best_epoch",
        job->result.best.number, "cpu_seconds", ff_cpu_time());
    char *text = json_dumps(object, JSON_REAL_PRECISION(10));
    json_decref(object);
    return text;
}

static void print_result(const train_job *job) {
    const ff_fit_result *result = &job->result;
    const uint64_t hash = ff_weights_hash(result->weights);
    const char *model = ff_layers_family(&result->weights->model.layers);
    const bool validated = result->best.validation.all.positions > 0;
    if (job->json) {
        ff_print_json(json_pack("{ss so sI si si so?}", "model", model, "hash",
                                ff_hash_to_json(hash), "positions", (json_int_t)result->positions,
                                "epochs", result->epochs, "best_epoch", result->best.number,
                                "validation",
                                validated ? ff_assessment_json(&result->best.validation) : NULL));
        return;
    }
    ff_terminal_clear();
    printf("Wrote %s: %s %016" PRIx64 ", epoch %d of %d on %" PRIu64 " positions.\n", job->out,
           model, hash, result->best.number, result->epochs, result->positions);
    if (!validated) return;
    puts("Error on the validation games, in discs:");
    ff_assessment_print(&result->best.validation);
}

static void warn(const train_job *job) {
    const ff_progress *progress = job->settings.feed.progress;
    if (!job->result.best.validation.all.positions && job->settings.feed.validation > 0)
        ff_progress_note(progress, "too few games to hold any out: the fit is not validated");
    if (!job->result.best.number)
        ff_progress_note(progress, "no epoch beat the starting weights, so those were written; "
                                   "try more data or a lower --rate");
}

static ff_error *run(train_job *job) {
    FF_TRY(check_output(job));
    FF_TRY(make_trainer(job));
    FF_TRY(ff_fit(job->trainer, job->data.items, job->data.count, &job->settings, &job->result));
    ff_weights *weights = job->result.weights;
    FF_TRY(ff_search_calibrate(weights, CALIBRATION_EFFORT, job->settings.threads));
    free(weights->lineage);
    weights->lineage = lineage(job);
    FF_TRY(ff_weights_save(weights, job->out));
    warn(job);
    print_result(job);
    if (!job->result.interrupted) return NULL;
    return ff_error_new(FF_INTERRUPTED, NULL,
                        "interrupted; the best weights so far are in '%s', ready for --init",
                        job->out);
}

ff_error *ff_cli_train(int argc, const char **argv) {
    static const ff_usage usage = {
        "train DATA... --out W",
        "Fits weights to the labelled positions in DATA: shards, folders or game records.\n"
        "Some games are held out, and the epoch with the least error on them is kept.",
        "flipforge train data/games --out weights.h5", 1, INT_MAX};
    train_job job = {.settings = ff_fit_defaults()};
    ff_fit_settings *fit = &job.settings;
    fit->threads = ff_cpu_count();
    fit->on_epoch = print_epoch;
    const ff_option options[] = {
        {.name = "out",
         .type = FF_TEXT,
         .value = &job.out,
         .argument = "W",
         .help = "the weights file to write"},
        {.name = "model",
         .type = FF_TEXT,
         .value = &job.request.model,
         .argument = "MODEL",
         .help = "a built-in model or a model file"},
        {.name = "patterns",
         .type = FF_TEXT,
         .value = &job.request.patterns,
         .argument = "SET",
         .help = "default, edax, zebra, egaroucid or a file"},
        {.name = "width",
         .type = FF_TEXT,
         .value = &job.width,
         .argument = "N",
         .help = "of a network: 16 to 256, in steps of 16"},
        {.name = "init",
         .type = FF_TEXT,
         .value = &job.init,
         .argument = "W",
         .help = "start from these weights, and by default in their model"},
        {.name = "epochs",
         .type = FF_INT,
         .value = &fit->epochs,
         .argument = "N",
         .help = "most passes over the data (default: 4)",
         .low = 1,
         .high = 10000},
        {.name = "patience",
         .type = FF_INT,
         .value = &fit->patience,
         .argument = "N",
         .help = "stop after N epochs without a gain (default: 2)",
         .low = 1,
         .high = 10000},
        {.name = "rate",
         .type = FF_REAL,
         .value = &fit->rate,
         .argument = "X",
         .help = "scales the step (default: 1)",
         .low = 1e-6,
         .high = 1000},
        {.name = "validation",
         .type = FF_REAL,
         .value = &fit->feed.validation,
         .argument = "SHARE",
         .help = "of games to hold out (default: 0.05)",
         .high = 0.5},
        {.name = "memory",
         .type = FF_BYTES,
         .value = &fit->feed.memory,
         .argument = "SIZE",
         .help = "memory budget (default: 2G)",
         .low = 1 << 20,
         .high = 0x1p42},
        FF_READING_OPTIONS(&fit->feed.reading),
        FF_SEED_OPTION(&fit->feed.seed),
        FF_THREADS_OPTION(&fit->threads),
        FF_JSON_OPTION(&job.json),
        {0}};
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &job.data));
    fit->feed.progress = ff_terminal_progress();
    ff_error *error = run(&job);
    ff_weights_free(job.result.weights);
    ff_weights_free(job.parent);
    ff_trainer_free(job.trainer);
    return error;
}
