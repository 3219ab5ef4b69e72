#include "base/isa.h"
#include "base/memory.h"
#include "cli/command_group.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/start.h"
#include <stdio.h>
#include <string.h>

enum { ERROR_TEXT_SIZE = 4096 };

static const ff_command commands[] = {
    {.name = "learn", .summary = "learn an evaluator from the rules alone", .run = ff_cli_learn},
    {.name = "selfplay", .summary = "play games and write shards", .run = ff_cli_selfplay},
    {.name = "train", .summary = "fit weights to data", .run = ff_cli_train},
    {.name = "assess",
     .summary = "measure the error of weights against exact labels",
     .run = ff_cli_assess},
    {.name = "weights",
     .summary = "describe weights, and measure what each feature is worth",
     .run = ff_cli_weights},
    {.name = "match",
     .summary = "play evaluators and engines against each other",
     .run = ff_cli_match},
    {.name = "rate", .summary = "make one rating list from matches and games", .run = ff_cli_rate},
    {.name = "review",
     .summary = "find where a match's players lost their discs",
     .run = ff_cli_review},
    {.name = "tune",
     .summary = "tune the options of a search or an engine by games",
     .run = ff_cli_tune},
    {.name = "sweep",
     .summary = "compare settings of learn in one tournament",
     .run = ff_cli_sweep},
    {.name = "openings", .summary = "make balanced openings for matches", .run = ff_cli_openings},
    {.name = "export",
     .summary = "write weights for another engine or program",
     .run = ff_cli_export},
    {.name = "import", .summary = "convert another engine's weights", .run = ff_cli_import},
    {.name = "data", .summary = "inspect, convert and filter positions", .run = ff_cli_data},
    {.name = "analyze", .summary = "score positions and games", .run = ff_cli_analyze},
    {.name = "solve", .summary = "solve endgames exactly", .run = ff_cli_solve},
    {.name = "engine", .summary = "play over NBoard or GTP", .run = ff_cli_engine},
    {.name = "book", .summary = "grow, show and convert opening books", .run = ff_cli_book},
    {.name = "play", .summary = "play a game in the terminal", .run = ff_cli_play},
    {.name = "report", .summary = "draw runs and matches as a web page", .run = ff_cli_report},
    {.name = "perft", .summary = "count the game tree's leaves", .run = ff_cli_perft},
    {.name = "bench", .summary = "print the search signature and speeds", .run = ff_cli_bench},
};

static const ff_command_group program = {.usage = "COMMAND [OPTIONS]",
                                         .about =
                                             "Self-play training for Othello evaluation functions.",
                                         .example = "flipforge learn runs/first --minutes 2",
                                         .commands = commands,
                                         .count = FF_COUNT(commands)};

static ff_error *run(int argc, const char **argv) {
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts("flipforge " FF_VERSION);
        return NULL;
    }
    FF_TRY(ff_isa_select_from_environment());
    return ff_command_group_run(&program, argc, argv);
}

int main(int argc, char **argv) {
    ff_cli_start();
    ff_error *error = run(argc, (const char **)argv);
    ff_terminal_clear();
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error = FF_ERRNO("cannot write the results");
    if (!error) return 0;
    char text[ERROR_TEXT_SIZE];
    fprintf(stderr, "flipforge: %s\n", ff_error_text(error, text, sizeof text));
    const int status = (int)error->kind;
    ff_error_free(error);
    return status;
}
