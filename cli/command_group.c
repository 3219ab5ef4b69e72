#include "cli/command_group.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static void print_help(const ff_command_group *group, FILE *stream) {
    fprintf(stream, "Usage: flipforge %s\n\n%s\n\nCommands:\n", group->usage, group->about);
    for (size_t i = 0; i < group->count; i++)
        fprintf(stream, "  %-10s %s\n", group->commands[i].name, group->commands[i].summary);
    fprintf(stream, "\nEach command has its own --help.\n\nExample:\n  %s\n", group->example);
}

/* argv[0] is the command's name. */
static ff_error *run_command(const ff_command_group *group, int argc, const char **argv) {
    for (size_t i = 0; i < group->count; i++)
        if (strcmp(argv[0], group->commands[i].name) == 0)
            return group->commands[i].run(argc, argv);
    return FF_USAGE("unknown command '%s'; try --help", argv[0]);
}

ff_error *ff_command_group_run(const ff_command_group *group, int argc, const char **argv) {
    if (argc < 2) {
        print_help(group, stderr);
        return FF_USAGE("no command given");
    }
    const char *name = argv[1];
    const bool is_help = strcmp(name, "help") == 0;
    if (is_help && argc > 2)
        return run_command(group, 2, (const char *[]){argv[2], "--help", NULL});
    if (is_help || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_help(group, stdout);
        return NULL;
    }
    return run_command(group, argc - 1, argv + 1);
}
