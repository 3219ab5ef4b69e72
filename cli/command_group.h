/* Commands as the rows of a table, which also makes the help: the program's, or those of a command
 * that has several. */
#pragma once
#include "base/error.h"

typedef struct {
    const char *name, *summary;
    ff_error *(*run)(int argc, const char **argv); /* gets the arguments from its own name on */
} ff_command;

typedef struct {
    const char *usage, *about, *example; /* as in ff_usage */
    const ff_command *commands;
    size_t count;
} ff_command_group;

/* Runs the command that argv[1] names, or prints the help. */
FF_CHECKED ff_error *ff_command_group_run(const ff_command_group *group, int argc,
                                          const char **argv);
