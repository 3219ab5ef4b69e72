/* What each system tells a process about itself in its own way. For Linux, macOS and Windows. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

int ff_machine_processors(void);
/* Those that this process may run on. Most callers want ff_cpu_count, which heeds quotas too. */
int ff_allowed_processors(void);
/* The lowest number among them, or 0 where the system does not say. */
int ff_first_allowed_processor(void);

/* The running program's file, as an absolute path. False if it is unknown or does not fit. */
bool ff_program_path(char *path, size_t size);
/* The folder that holds it, with a separator at the end. */
bool ff_program_folder(char *path, size_t size);

/* Whether `output` is a pipe whose reader has gone. Windows cannot tell without a write. */
bool ff_nobody_reads(FILE *output);
