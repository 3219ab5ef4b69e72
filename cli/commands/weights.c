#include "cli/weights.h"
#include "base/memory.h"
#include "cli/command_group.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"

/* Weights come first, so that "default" is the shipped evaluator, as it is for --init. */
static ff_error *model_of(const char *name, ff_model *model) {
    char path[FF_PATH_MAX];
    ff_error *absent = ff_weights_locate(name, path);
    if (absent && !ff_model_is_built_in(name)) return absent;
    if (absent) {
        ff_error_free(absent);
        return ff_model_open(name, model);
    }
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(path, &weights));
    *model = weights->model;
    ff_weights_free(weights);
    return NULL;
}

static ff_error *print_model(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "weights model W|NAME",
        .about = "Prints the model of some weights, or a built-in model, as a file for --model.",
        .example = "flipforge weights model default > mine.txt",
        .min_arguments = 1,
        .max_arguments = 1};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, NULL, &arguments));
    ff_model model;
    FF_TRY(model_of(arguments.items[0], &model));
    char text[FF_MODEL_TEXT];
    fputs(ff_model_text(&model, text), stdout);
    return NULL;
}

ff_error *ff_cli_weights(int argc, const char **argv) {
    static const ff_command commands[] = {
        {.name = "info",
         .summary = "show what weights hold, and where they came from",
         .run = ff_cli_weights_info},
        {.name = "model", .summary = "print their model, to save and edit", .run = print_model},
        {.name = "ablate",
         .summary = "measure what each feature is worth",
         .run = ff_cli_weights_ablate}};
    static const ff_command_group group = {
        .usage = "weights COMMAND W [OPTIONS]",
        .about = "W is a weights file, a run folder, a shipped evaluator or another engine's file.",
        .example = "flipforge weights info default",
        .commands = commands,
        .count = FF_COUNT(commands)};
    return ff_command_group_run(&group, argc, argv);
}
