/* A controller's commands, read ahead by a thread so that a search can be interrupted. */
#pragma once
#include "base/error.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

enum { FF_MAX_COMMAND = 65536 }; /* bytes in a line */

/* "[id] name arguments", trimmed. Lines that are blank or only a comment never appear. */
typedef struct {
    char id[24], name[32]; /* the name in lower case */
    bool too_long;         /* the arguments are cut short */
    char arguments[];
} ff_command_line;

typedef struct ff_inbox ff_inbox;

/* Reads up to `quit` or the end of `input`. `output`, where the replies go, is only watched. */
FF_CHECKED ff_error *ff_inbox_open(FILE *input, FILE *output, ff_inbox **out);
/* Waits for the next command, which lasts until the next call. NULL after the last. */
ff_command_line *ff_inbox_take(ff_inbox *inbox);
/* Set whenever ff_inbox_take would not wait. */
const atomic_bool *ff_inbox_has_news(const ff_inbox *inbox);
/* Set once the input has ended and nobody is left to read the output. */
const atomic_bool *ff_inbox_abandoned(const ff_inbox *inbox);
/* Set then too, and while a `ping` waits, and once a `quit` has waited for two seconds. */
const atomic_bool *ff_inbox_interrupted(const ff_inbox *inbox);
/* Only after ff_inbox_take has returned NULL. */
void ff_inbox_close(ff_inbox *inbox);
