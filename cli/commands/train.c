#include "base/json/json.h"
#include "cli/assess.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "cli/restart.h"
#include "exchange/weights_file.h"
#include "learn/schedule.h"
#include "train/job.h"
#include <limits.h>

enum { MAX_EPOCHS = 10000 };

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

static void print_result(const ff_fit_result *result, const char *out, bool json) {
    const uint64_t hash = ff_weights_hash(result->weights);
    const char *model = ff_layers_family(&result->weights->model.layers);
    const bool validated = result->best.validation.all.positions > 0;
    if (json) {
        ff_print_json(json_pack("{ss so sI si si so?}", "model", model, "hash",
                                ff_hash_to_json(hash), "positions", (json_int_t)result->positions,
                                "epochs", result->epochs, "best_epoch", result->best.number,
                                "validation",
                                validated ? ff_assessment_json(&result->best.validation) : NULL));
        return;
    }
    ff_terminal_clear();
    printf("Wrote %s: %s %016" PRIx64 ", epoch %d of %d on %" PRIu64 " positions.\n", out, model,
           hash, result->best.number, result->epochs, result->positions);
    if (!validated) return;
    puts("Error on the validation games, in discs:");
    ff_assessment_print(&result->best.validation);
}

static ff_error *run(const ff_train_job *job, bool json) {
    ff_fit_result result;
    FF_TRY(ff_train(job, &result));
    if (!result.weights)
        return ff_error_new(FF_INTERRUPTED, NULL,
                            "interrupted, and '%s' was not written; repeat the command to go on",
                            job->out);
    print_result(&result, job->out, json);
    ff_weights_free(result.weights);
    if (!result.interrupted) return NULL;
    return ff_error_new(
        FF_INTERRUPTED, NULL,
        "interrupted; the best weights so far are in '%s'; repeat the command to go on", job->out);
}

ff_error *ff_cli_train(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "train DATA... --out W",
        .about =
            "Fits weights to the labelled positions in DATA: shards, folders or game records.\n"
            "Some games are held out, and the epoch with the least error on them is kept.\n"
            "After an interruption, the same command resumes.",
        .example = "flipforge train data/games --out weights.h5",
        .min_arguments = 1,
        .max_arguments = INT_MAX};
    ff_restart_if_kernel_is_slow(argc, argv);
    ff_train_job job = {.usual_model = ff_schedule_model(), .fit = ff_fit_defaults()};
    const char *width = NULL;
    bool json = false;
    ff_fit_settings *fit = &job.fit;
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
         .value = &job.model.model,
         .argument = "MODEL",
         .help = "a built-in model or a model file"},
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
         .high = MAX_EPOCHS},
        FF_THREADS_OPTION(&fit->threads),
        FF_JSON_OPTION(&json),
        FF_MORE_OPTIONS,
        {.name = "features",
         .type = FF_TEXT,
         .value = &job.model.features,
         .argument = "SET",
         .help = "replaces the model's features by those of another model"},
        {.name = "width",
         .type = FF_TEXT,
         .value = &width,
         .argument = "N",
         .help = "of a network: 16 to 256, in steps of 16"},
        {.name = "patience",
         .type = FF_INT,
         .value = &fit->patience,
         .argument = "N",
         .help = "stop after N epochs without a gain (default: 2)",
         .low = 1,
         .high = MAX_EPOCHS},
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
         .help = "memory budget (default: 2G, or less under a limit)",
         .low = FF_MEGABYTE,
         .high = 4 * FF_TERABYTE},
        {.name = "checkpoint",
         .type = FF_REAL,
         .value = &fit->checkpoint_seconds,
         .argument = "SECONDS",
         .help = "between checkpoints (default: 60)",
         .high = 1e9},
        FF_SEED_OPTION(&fit->feed.seed),
        FF_FORCE_OPTION(&job.force),
        FF_READING_OPTIONS(&fit->feed.reading),
        {0}};
    ff_texts data;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &data));
    if (!job.out) return FF_USAGE("say where to write the weights, with --out FILE");
    if (width) FF_TRY(ff_width_parse("--width", width, &job.model.width));
    job.paths = data.items;
    job.path_count = data.count;
    fit->feed.progress = ff_terminal_progress();
    return run(&job, json);
}
