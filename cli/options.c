#include "cli/options.h"
#include "base/number.h"
#include <assert.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 96,
    HELP = MAX_OPTIONS + 1, /* popt gives back an option's index plus one, or this */
    FLAG_TEXT = 80
};

struct ff_option_list {
    ff_option items[MAX_OPTIONS];
    int count;
};

static void move_down(ff_option *option, ff_help_section section) {
    if (option->section < section) option->section = section;
}

static bool has_option(const ff_option_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0) return true;
    return false;
}

void ff_option_list_add(ff_option_list *list, const ff_option *options) {
    ff_help_section heading = FF_MAIN_SECTION;
    for (const ff_option *option = options; option && option->name; option++) {
        const int first = list->count;
        if (option->type == FF_HEADING) {
            heading = option->section;
        } else if (option->type == FF_GROUP) {
            option->make(option->value, list);
        } else if (!has_option(list, option->name)) { /* a command's own row outranks a group's */
            assert(list->count < MAX_OPTIONS);
            list->items[list->count++] = *option;
        }
        for (int i = first; i < list->count; i++) {
            move_down(&list->items[i], heading);
            move_down(&list->items[i], option->section);
        }
    }
}

void ff_option_table(void *options, ff_option_list *list) {
    ff_option_list_add(list, options);
}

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
    *node = (kept){.next = everything_kept, .memory = memory};
    everything_kept = node;
    return memory;
}

static ff_error *append(ff_texts *texts, const char *text, int most) {
    if (!texts->items) texts->items = keep(calloc((size_t)most + 1, sizeof *texts->items));
    if (!texts->items || !text) return FF_NO_MEMORY();
    texts->items[texts->count++] = text;
    return NULL;
}

static ff_error *choose(const char *flag, const char *text, const char *const *choices, int *out) {
    char listed[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *out = i;
            return NULL;
        }
        const size_t used = strlen(listed);
        const char *joint = choices[i + 1] ? ", " : " or ";
        snprintf(listed + used, sizeof listed - used, "%s%s", used ? joint : "", choices[i]);
    }
    return FF_USAGE("%s must be %s, not '%.60s'", flag, listed, text);
}

static ff_error *store(const ff_option *option, const char *text, int argc) {
    char flag[FLAG_TEXT];
    snprintf(flag, sizeof flag, "--%s", option->name);
    if (option->given) *option->given = true;
    if (option->type == FF_FLAG) {
        *(bool *)option->value = true;
        return NULL;
    }
    if (!text) return FF_NO_MEMORY();
    if (!*text) return FF_USAGE("%s needs a value", flag);
    const double low = option->low, high = option->high;
    switch (option->type) {
    case FF_INT:
        return ff_parse_int(flag, text, (int)low, (int)high, option->value);
    case FF_U64:
        return ff_parse_u64(flag, text, (uint64_t)low, high > 0 ? (uint64_t)high : UINT64_MAX,
                            option->value);
    case FF_REAL:
        return ff_parse_real(flag, text, low, high, option->value);
    case FF_BYTES:
        return ff_parse_bytes(flag, text, (uint64_t)low, (uint64_t)high, option->value);
    case FF_CHOICE:
        return choose(flag, text, option->choices, option->value);
    case FF_TEXTS:
        return append(option->value, text, argc);
    default:
        *(const char **)option->value = text;
        return NULL;
    }
}

static void print_flag(const char *name, const char *argument, const char *help) {
    char flag[FLAG_TEXT];
    snprintf(flag, sizeof flag, "--%s %s", name, argument ? argument : "");
    printf("  %-24s %s\n", flag, help);
}

/* The heading, if any, is left out with an empty section. */
static void print_section(const ff_option_list *list, ff_help_section section,
                          const char *heading) {
    for (const ff_option *option = list->items; option < list->items + list->count; option++) {
        if (option->section != section) continue;
        if (heading) printf("\n%s:\n", heading);
        heading = NULL;
        print_flag(option->name, option->argument, option->help);
    }
}

/* What most people need comes first, so that they can stop reading at the example. */
static void print_help(const ff_usage *usage, const ff_option_list *list) {
    printf("Usage: flipforge %s\n\n%s\n", usage->usage, usage->about);
    printf("\nOptions:\n");
    print_section(list, FF_MAIN_SECTION, NULL);
    print_flag("help", NULL, "show this help");
    printf("\nExample:\n  %s\n", usage->example);
    print_section(list, FF_MORE_SECTION, "More options");
    print_section(list, FF_READING_SECTION, "Reading files");
}

/* With either variable set, popt takes all that follows the first argument for arguments, and has
 * no flag against it. They are put back, for the engines that a match starts. */
static poptContext open_context(int argc, const char **argv, const struct poptOption *table) {
    static const char *const variables[] = {"POSIXLY_CORRECT", "POSIX_ME_HARDER"};
    char *values[2];
    for (int i = 0; i < 2; i++) {
        const char *value = getenv(variables[i]);
        values[i] = value ? strdup(value) : NULL;
        unsetenv(variables[i]);
    }
    poptContext context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    for (int i = 0; i < 2; i++) {
        if (values[i]) setenv(variables[i], values[i], true);
        free(values[i]);
    }
    return context;
}

static ff_error *refuse_flag(const char *flag, const char *cause) {
    const bool renamed = strncmp(flag, "--patterns", strlen("--patterns")) == 0;
    return FF_USAGE("%s: %s; %s", flag, cause,
                    renamed ? "give --features, and `network` for `default`" : "try --help");
}

static ff_error *parse(int argc, const char **argv, const ff_option_list *list, ff_texts *arguments,
                       bool *wants_help) {
    struct poptOption table[MAX_OPTIONS + 2] = {
        {.longName = "help", .shortName = 'h', .val = HELP}};
    for (int i = 0; i < list->count; i++) {
        const ff_option *option = &list->items[i];
        const unsigned takes = option->type == FF_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING;
        table[i + 1] =
            (struct poptOption){.longName = option->name, .argInfo = takes, .val = i + 1};
    }
    poptContext context = open_context(argc, argv, table);
    ff_error *error = NULL;
    int found = 0;
    while (!error && (found = poptGetNextOpt(context)) > 0 && found <= list->count)
        error = store(&list->items[found - 1], keep(poptGetOptArg(context)), argc);
    if (found < -1) error = refuse_flag(poptBadOption(context, 0), poptStrerror(found));
    for (const char *word = NULL; !error && (word = poptGetArg(context));)
        error = append(arguments, keep(strdup(word)), argc);
    poptFreeContext(context);
    *wants_help = found == HELP;
    return error;
}

ff_error *ff_options_parse(int argc, const char **argv, const ff_usage *usage,
                           const ff_option *options, ff_texts *arguments) {
    ff_option_list list = {0};
    ff_option_list_add(&list, options);
    *arguments = (ff_texts){0};
    bool wants_help = false;
    FF_TRY(parse(argc, argv, &list, arguments, &wants_help));
    if (wants_help) {
        print_help(usage, &list);
        exit(0);
    }
    if (arguments->count < usage->min_arguments)
        return FF_USAGE("an argument is missing; usage: flipforge %s", usage->usage);
    if (arguments->count > usage->max_arguments)
        return FF_USAGE("unexpected argument '%s'; usage: flipforge %s",
                        arguments->items[usage->max_arguments], usage->usage);
    return NULL;
}
