/* A command's flags, as a table that also makes its help. */
#pragma once
#include "base/error.h"
#include "base/threads.h"
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FF_FLAG,  /* bool */
    FF_INT,   /* int, from `low` to `high` */
    FF_U64,   /* uint64_t, from `low` to `high`; a `high` of 0 is no limit */
    FF_REAL,  /* double, from `low` to `high` */
    FF_BYTES, /* uint64_t, such as 500M or 2G, from `low` to `high` */
    FF_TEXT,  /* const char * */
    FF_TEXTS  /* ff_texts: the flag may be repeated */
} ff_option_type;

typedef struct {
    const char *name; /* without the dashes; NULL ends the table */
    ff_option_type type;
    void *value; /* keeps its default unless the flag is given */
    const char *argument, *help;
    double low, high;
    bool *given; /* may be NULL */
} ff_option;

typedef struct {
    const char **items;
    int count;
} ff_texts;

typedef struct {
    const char *usage;   /* "solve [FILE]" */
    const char *about;   /* a few lines */
    const char *example; /* "flipforge solve problems.obf" */
    int min_arguments, max_arguments;
} ff_usage;

/* Parses argv, whose first word is the command. The texts last until the program ends.
 * On --help it prints the help and exits. */
FF_CHECKED ff_error *ff_options_parse(int argc, const char **argv, const ff_usage *usage,
                                      const ff_option *options, ff_texts *arguments);

#define FF_THREADS_OPTION(target)                                                                  \
    {                                                                                              \
        .name = "threads", .type = FF_INT, .value = (target), .argument = "N",                     \
        .help = "threads to use (default: all processors)", .low = 1, .high = FF_MAX_THREADS       \
    }
#define FF_SEED_OPTION(target)                                                                     \
    {                                                                                              \
        .name = "seed", .type = FF_U64, .value = (target), .argument = "N",                        \
        .help = "seed of the random choices"                                                       \
    }
#define FF_JSON_OPTION(target)                                                                     \
    { .name = "json", .type = FF_FLAG, .value = (target), .help = "print results as JSON" }
