#include "cli/options.h"
#include "base/number.h"
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, HELP = MAX_OPTIONS + 1 };

/* Commands keep pointers into what was parsed, so it lives as long as the program. */
typedef struct kept {
    struct kept *next;
    void *memory;
} kept;
static kept *volatile everything_kept;

static void *keep(void *memory) {
    kept *node = memory ? malloc(sizeof *node) : NULL;
    if (!node) {
        free(memory);
        return NULL;
    }
    *node = (kept){everything_kept, memory};
    everything_kept = node;
    return memory;
}

static ff_error *append(ff_texts *texts, const char *text, int most) {
    if (!texts->items) texts->items = keep(calloc((size_t)most + 1, sizeof *texts->items));
    if (!texts->items || !text) return FF_NO_MEMORY();
    texts->items[texts->count++] = text;
    return NULL;
}

static ff_error *store(const ff_option *option, const char *text, int argc) {
    char name[64];
    snprintf(name, sizeof name, "--%s", option->name);
    if (option->given) *option->given = true;
    if (option->type == FF_FLAG) {
        *(bool *)option->value = true;
        return NULL;
    }
    if (!text) return FF_NO_MEMORY();
    if (!*text) return FF_USAGE("%s needs a value", name);
    const double low = option->low, high = option->high;
    switch (option->type) {
    case FF_INT:
        return ff_parse_int(name, text, (int)low, (int)high, option->value);
    case FF_U64:
        return ff_parse_u64(name, text, (uint64_t)low, high > 0 ? (uint64_t)high : UINT64_MAX,
                            option->value);
    case FF_REAL:
        return ff_parse_real(name, text, low, high, option->value);
    case FF_BYTES:
        return ff_parse_bytes(name, text, (uint64_t)low, (uint64_t)high, option->value);
    case FF_TEXTS:
        return append(option->value, text, argc);
    default:
        *(const char **)option->value = text;
        return NULL;
    }
}

static void print_help(const ff_usage *usage, const ff_option *options) {
    printf("Usage: flipforge %s\n\n%s\n\nOptions:\n", usage->usage, usage->about);
    for (const ff_option *option = options; option->name; option++) {
        char flag[80];
        snprintf(flag, sizeof flag, "--%s %s", option->name,
                 option->argument ? option->argument : "");
        printf("  %-24s %s\n", flag, option->help);
    }
    printf("  %-24s %s\n\nExample:\n  %s\n", "--help", "show this help", usage->example);
}

ff_error *ff_options_parse(int argc, const char **argv, const ff_usage *usage,
                           const ff_option *options, ff_texts *arguments) {
    struct poptOption table[MAX_OPTIONS + 2] = {
        {.longName = "help", .shortName = 'h', .val = HELP}};
    for (int i = 0; i < MAX_OPTIONS && options[i].name; i++)
        table[i + 1] = (struct poptOption){.longName = options[i].name,
                                           .argInfo = options[i].type == FF_FLAG ? POPT_ARG_NONE
                                                                                 : POPT_ARG_STRING,
                                           .val = i + 1};
    poptContext context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    ff_error *error = NULL;
    int found = 0;
    while (!error && (found = poptGetNextOpt(context)) > 0 && found != HELP)
        error = store(&options[found - 1], keep(poptGetOptArg(context)), argc);
    if (found < -1)
        error = FF_USAGE("%s: %s; try --help", poptBadOption(context, 0), poptStrerror(found));
    *arguments = (ff_texts){0};
    for (const char *word = NULL; !error && (word = poptGetArg(context));)
        error = append(arguments, keep(strdup(word)), argc);
    poptFreeContext(context);
    if (error) return error;
    if (found == HELP) {
        print_help(usage, options);
        exit(0);
    }
    if (arguments->count < usage->min_arguments)
        return FF_USAGE("an argument is missing; usage: flipforge %s", usage->usage);
    if (arguments->count > usage->max_arguments)
        return FF_USAGE("unexpected argument '%s'; usage: flipforge %s",
                        arguments->items[usage->max_arguments], usage->usage);
    return NULL;
}
