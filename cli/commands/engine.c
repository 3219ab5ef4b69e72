#include "engine/engine.h"
#include "cli/commands.h"
#include "cli/searcher.h"

/* How one of ff_engine_flags was given. */
typedef struct {
    bool set;
    ff_texts texts;
} given_flag;

static void add_engine_flags(void *target, ff_option_list *list) {
    given_flag *given = target;
    for (int i = 0; i < FF_ENGINE_FLAGS; i++) {
        const ff_engine_flag *flag = &ff_engine_flags[i];
        const ff_option rows[] = {
            {.name = flag->name,
             .type = flag->argument ? FF_TEXTS : FF_FLAG,
             .value = flag->argument ? (void *)&given[i].texts : &given[i].set,
             .argument = flag->argument,
             .help = flag->help,
             .section = flag->common ? FF_MAIN_SECTION : FF_MORE_SECTION},
            {0}};
        ff_option_list_add(list, rows);
    }
}

static ff_error *take_flags(const given_flag given[FF_ENGINE_FLAGS], ff_engine_options *options) {
    for (int i = 0; i < FF_ENGINE_FLAGS; i++) {
        if (given[i].set) FF_TRY(ff_engine_flags[i].take(options, NULL));
        for (int text = 0; text < given[i].texts.count; text++)
            FF_TRY(ff_engine_flags[i].take(options, given[i].texts.items[text]));
    }
    return NULL;
}

static ff_error *run_engine(const ff_engine_options *options) {
    FF_SEARCHER files = {.weights_name = options->weights, .book_name = options->book};
    FF_TRY(ff_searcher_open(&files));
    ff_engine_settings settings = options->settings;
    settings.book = &files.book;
    return ff_engine_run(files.weights, &settings, stdin, stdout);
}

ff_error *ff_cli_engine(int argc, const char **argv) {
    static const ff_usage usage = {
        "engine",
        "Plays for a GUI or a match runner, over standard input and output. It keeps to the clock\n"
        "that it is given, and to every limit below.",
        "flipforge engine --protocol gtp --weights runs/first --depth 8", 0, 0};
    given_flag given[FF_ENGINE_FLAGS] = {0};
    bool list = false;
    bool json = false;
    const ff_option rows[] = {
        FF_OPTION_GROUP(add_engine_flags, given),
        FF_MORE_OPTIONS,
        {.name = "list-options",
         .type = FF_FLAG,
         .value = &list,
         .help = "list the search's parameters, and exit"},
        {.name = "json", .type = FF_FLAG, .value = &json, .help = "list them as JSON"},
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, rows, &arguments));
    if (json && !list) return FF_USAGE("--json goes with --list-options");
    if (list) {
        ff_print_search_parameters(json);
        return NULL;
    }
    ff_engine_options options;
    ff_engine_options_init(&options);
    FF_TRY(take_flags(given, &options));
    return run_engine(&options);
}
