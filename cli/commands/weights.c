#include "cli/weights.h"
#include "base/memory.h"
#include "cli/command_group.h"
#include "cli/commands.h"

ff_error *ff_cli_weights(int argc, const char **argv) {
    static const ff_command commands[] = {
        {.name = "info",
         .summary = "show what weights hold, and where they came from",
         .run = ff_cli_weights_info},
        {.name = "model",
         .summary = "print their model, or check a model file",
         .run = ff_cli_weights_model},
        {.name = "kinds",
         .summary = "list the features and layers that a model may have",
         .run = ff_cli_weights_kinds},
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
