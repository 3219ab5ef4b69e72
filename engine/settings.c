#include "engine/settings.h"
#include "base/number.h"
#include "base/threads.h"
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define LEAST_HASH_BYTES ((uint64_t)1 << 16)
#define MOST_HASH_BYTES ((uint64_t)1 << 34)
enum { OPTION_NAME_SIZE = 64 };

ff_error *ff_parse_vary(const char *name, const char *text, int *vary) {
    double discs = 0;
    FF_TRY(ff_parse_real(name, text, 0, FF_SQUARES, &discs));
    *vary = (int)floor(discs * FF_DISC);
    return NULL;
}

static ff_error *take_weights(ff_engine_options *options, const char *text) {
    options->weights = text;
    return NULL;
}

static ff_error *take_book(ff_engine_options *options, const char *text) {
    options->no_book = strcmp(text, "none") == 0;
    options->book = options->no_book ? NULL : text;
    return NULL;
}

static ff_error *take_protocol(ff_engine_options *options, const char *text) {
    if (strcasecmp(text, "nboard") == 0)
        options->settings.protocol = FF_ENGINE_NBOARD;
    else if (strcasecmp(text, "gtp") == 0)
        options->settings.protocol = FF_ENGINE_GTP;
    else
        return FF_USAGE("--protocol is nboard or gtp, not '%.60s'", text);
    return NULL;
}

static ff_error *take_depth(ff_engine_options *options, const char *text) {
    return ff_parse_int("--depth", text, 1, FF_MAX_DEPTH, &options->settings.player.budget.depth);
}

static ff_error *take_exact(ff_engine_options *options, const char *text) {
    return ff_parse_int("--exact", text, 0, FF_SQUARES, &options->settings.player.exact_empties);
}

static ff_error *take_movetime(ff_engine_options *options, const char *text) {
    int milliseconds = 0;
    FF_TRY(ff_parse_int("--movetime", text, 1, INT_MAX, &milliseconds));
    options->settings.player.budget.movetime = milliseconds / 1000.0;
    return NULL;
}

static ff_error *take_nodes(ff_engine_options *options, const char *text) {
    return ff_parse_u64("--nodes", text, 1, UINT64_MAX, &options->settings.player.budget.nodes);
}

static ff_error *take_probcut(ff_engine_options *options, const char *text) {
    (void)text;
    options->settings.player.selective = true;
    return NULL;
}

static ff_error *take_threads(ff_engine_options *options, const char *text) {
    return ff_parse_int("--threads", text, 1, FF_MAX_THREADS, &options->settings.player.threads);
}

static ff_error *take_hash(ff_engine_options *options, const char *text) {
    uint64_t bytes = 0;
    FF_TRY(ff_parse_bytes("--hash", text, LEAST_HASH_BYTES, MOST_HASH_BYTES, &bytes));
    options->settings.player.hash_bits = ff_hash_bits_within(bytes);
    return NULL;
}

static ff_error *take_option(ff_engine_options *options, const char *text) {
    const ff_any_search *own = &options->settings.own_search;
    if (!own->run) return ff_search_parameter_assign(&options->parameters, text);
    const char *equals = strchr(text, '=');
    if (!equals) return FF_USAGE("--option takes NAME=VALUE, not '%.60s'", text);
    char name[OPTION_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return own->set(own->context, name, equals + 1);
}

static ff_error *take_vary(ff_engine_options *options, const char *text) {
    return ff_parse_vary("--vary", text, &options->settings.vary);
}

static ff_error *take_seed(ff_engine_options *options, const char *text) {
    return ff_parse_u64("--seed", text, 1, UINT64_MAX, &options->settings.seed);
}

static ff_error *take_ponder(ff_engine_options *options, const char *text) {
    (void)text;
    options->settings.ponder = true;
    return NULL;
}

const ff_engine_flag ff_engine_flags[FF_ENGINE_FLAGS] = {
    {.name = "weights",
     .argument = "W",
     .help = "the evaluator (default: the one that came with the engine)",
     .take = take_weights,
     .common = true},
    {.name = "book",
     .argument = "FILE",
     .help = "an opening book to play from, or none",
     .take = take_book,
     .common = true},
    {.name = "depth",
     .argument = "D",
     .help = "moves to look ahead (default: what time allows, or 12)",
     .take = take_depth,
     .common = true},
    {.name = "movetime",
     .argument = "MS",
     .help = "the most milliseconds for a position",
     .take = take_movetime,
     .common = true},
    {.name = "threads",
     .argument = "N",
     .help = "threads on one position (default: 1)",
     .take = take_threads,
     .common = true,
     .built_in_only = true},
    {.name = "vary",
     .argument = "DISCS",
     .help = "play any move that loses at most this (default: 0)",
     .take = take_vary,
     .common = true},
    {.name = "ponder", .help = "think on the opponent's time", .take = take_ponder, .common = true},
    {.name = "protocol",
     .argument = "NAME",
     .help = "nboard or gtp (default: as the commands show)",
     .take = take_protocol},
    {.name = "exact",
     .argument = "EMPTIES",
     .help = "solve with this many empties or fewer (default: by depth)",
     .take = take_exact,
     .built_in_only = true},
    {.name = "nodes", .argument = "N", .help = "the most nodes for a position", .take = take_nodes},
    {.name = "probcut",
     .help = "prune unlikely lines (default: only beyond depth 10)",
     .take = take_probcut,
     .built_in_only = true},
    {.name = "hash",
     .argument = "SIZE",
     .help = "the most memory for the hash table, such as 256M",
     .take = take_hash,
     .built_in_only = true},
    {.name = "seed",
     .argument = "N",
     .help = "repeat the choices among moves (default: new ones each time)",
     .take = take_seed},
    {.name = "option",
     .argument = "NAME=VALUE",
     .help = "set a parameter of the search",
     .take = take_option}};

void ff_engine_options_init(ff_engine_options *options) {
    *options = (ff_engine_options){
        .settings.player = {.exact_empties = FF_EXACT_BY_LEVEL, .parameters = &options->parameters},
        .parameters = ff_search_parameters_default()};
}

static const ff_engine_flag *find_flag(const char *word) {
    if (strncmp(word, "--", 2) != 0) return NULL;
    const char *name = word + 2;
    const size_t length = strcspn(name, "=");
    for (const ff_engine_flag *flag = ff_engine_flags; flag < ff_engine_flags + FF_ENGINE_FLAGS;
         flag++)
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) return flag;
    return NULL;
}

ff_error *ff_engine_options_parse(ff_engine_options *options, const char *const *words) {
    while (*words) {
        const char *word = *words++;
        const ff_engine_flag *flag = find_flag(word);
        if (!flag) return FF_USAGE("unknown option '%.60s'; try --help", word);
        if (flag->built_in_only && options->settings.own_search.run)
            return FF_USAGE("this engine's search has no --%s; drop it", flag->name);
        const char *equals = strchr(word, '=');
        if (equals && !flag->argument) return FF_USAGE("--%s takes no value", flag->name);
        const char *text = equals ? equals + 1 : NULL;
        if (flag->argument && !text) {
            if (!*words) return FF_USAGE("--%s needs a value: %s", flag->name, flag->argument);
            text = *words++;
        }
        FF_TRY(flag->take(options, text));
    }
    return NULL;
}
