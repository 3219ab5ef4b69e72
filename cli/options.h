/* A command's flags, as a table that also makes its help. */
#pragma once
#include "base/error.h"
#include "base/threads.h"
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FF_FLAG,   /* bool */
    FF_INT,    /* int, from `low` to `high` */
    FF_U64,    /* uint64_t, from `low` to `high`; a `high` of 0 is no limit */
    FF_REAL,   /* double, from `low` to `high` */
    FF_BYTES,  /* uint64_t, such as 500M or 2G, from `low` to `high` */
    FF_TEXT,   /* const char * */
    FF_TEXTS,  /* ff_texts: the flag may be repeated */
    FF_CHOICE, /* an enum: the index of the word among `choices` */
    FF_GROUP,  /* several options that commands share: see FF_OPTION_GROUP */
    FF_HEADING /* no option: see FF_MORE_OPTIONS */
} ff_option_type;

/* Sizes, for `low` and `high`. */
#define FF_MEGABYTE 0x1p20
#define FF_GIGABYTE 0x1p30
#define FF_TERABYTE 0x1p40

/* The parts of a command's help, in their order. */
typedef enum {
    FF_MAIN_SECTION, /* the few flags that most people need */
    FF_MORE_SECTION,
    FF_READING_SECTION, /* how files of games and positions are read */
    FF_SECTIONS
} ff_help_section;

typedef struct ff_option_list ff_option_list;
/* Adds the options that fill in `target`, with ff_option_list_add. */
typedef void ff_option_maker(void *target, ff_option_list *list);

typedef struct {
    const char *name; /* without the dashes; NULL ends the table */
    ff_option_type type;
    void *value; /* keeps its default unless the flag is given */
    const char *argument, *help;
    double low, high;
    bool *given;                /* may be NULL */
    const char *const *choices; /* ended by NULL */
    ff_option_maker *make;
    ff_help_section section; /* of this row, or of all in this group */
} ff_option;

/* `options` is a table, or NULL. */
void ff_option_list_add(ff_option_list *list, const ff_option *options);
/* A row that stands for all the options that `maker` adds. */
#define FF_OPTION_GROUP(maker, target)                                                             \
    { .name = "", .type = FF_GROUP, .value = (target), .make = (maker) }
/* A row that stands for another table, which may be NULL. */
#define FF_OPTION_TABLE(options) FF_OPTION_GROUP(ff_option_table, (void *)(options))
ff_option_maker ff_option_table;
/* A row that sends the rest of its table to a later part of the help. */
#define FF_MORE_OPTIONS                                                                            \
    { .name = "", .type = FF_HEADING, .section = FF_MORE_SECTION }
#define FF_READING_HEADING                                                                         \
    { .name = "", .type = FF_HEADING, .section = FF_READING_SECTION }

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
/* For the `force` of an ff_overwrite (base/destination.h). */
#define FF_FORCE_OPTION(target)                                                                    \
    {                                                                                              \
        .name = "force", .type = FF_FLAG, .value = (target),                                       \
        .help = "replace files that are in the way, but never an input",                           \
        .section = FF_MORE_SECTION                                                                 \
    }
