#include "base/isa.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/start.h"
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *summary;
    ff_error *(*run)(int argc, const char **argv);
} commands[] = {
    {"learn", "learn an evaluator from the rules alone", ff_cli_learn},
    {"selfplay", "play games and write shards", ff_cli_selfplay},
    {"train", "fit weights to data", ff_cli_train},
    {"assess", "measure the error of weights against exact labels", ff_cli_assess},
    {"match", "play evaluators and engines against each other", ff_cli_match},
    {"openings", "make balanced openings for matches", ff_cli_openings},
    {"export", "write weights for another engine or program", ff_cli_export},
    {"import", "convert another engine's weights", ff_cli_import},
    {"data", "inspect, convert and filter positions", ff_cli_data},
    {"analyze", "score positions and games", ff_cli_analyze},
    {"solve", "solve endgames exactly", ff_cli_solve},
    {"engine", "play over NBoard or GTP", ff_cli_engine},
    {"play", "play a game in the terminal", ff_cli_play},
    {"report", "draw runs and matches as a web page", ff_cli_report},
    {"perft", "count the game tree's leaves", ff_cli_perft},
    {"bench", "print the search signature and speeds", ff_cli_bench},
};

static void print_help(FILE *stream) {
    fputs("Usage: flipforge COMMAND [OPTIONS]\n\nSelf-play training for Othello evaluation "
          "functions.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nEach command has its own --help.\n\nExample:\n  flipforge learn runs/first --minutes "
          "2\n",
          stream);
}

/* argv[0] is the command's name. */
static ff_error *run_command(int argc, const char **argv) {
    FF_TRY(ff_isa_select_from_environment());
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0) return commands[i].run(argc, argv);
    return FF_USAGE("unknown command '%s'; try --help", argv[0]);
}

static ff_error *run(int argc, const char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return FF_USAGE("no command given");
    }
    const char *name = argv[1];
    if (strcmp(name, "help") == 0 && argc > 2)
        return run_command(2, (const char *[]){argv[2], "--help", NULL});
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return NULL;
    }
    if (strcmp(name, "--version") == 0) {
        puts("flipforge " FF_VERSION);
        return NULL;
    }
    return run_command(argc - 1, argv + 1);
}

int main(int argc, char **argv) {
    ff_cli_start();
    ff_error *error = run(argc, (const char **)argv);
    ff_terminal_clear();
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error = FF_ERRNO("cannot write the results");
    if (!error) return 0;
    char text[4096];
    fprintf(stderr, "flipforge: %s\n", ff_error_text(error, text, sizeof text));
    const int status = (int)error->kind;
    ff_error_free(error);
    return status;
}
