#include "engine/engine.h"
#include "cli/commands.h"
#include "cli/searcher.h"
#include <strings.h>

static ff_error *parse_protocol(const char *name, ff_engine_protocol *protocol) {
    if (strcasecmp(name, "nboard") == 0)
        *protocol = FF_ENGINE_NBOARD;
    else if (strcasecmp(name, "gtp") == 0)
        *protocol = FF_ENGINE_GTP;
    else
        return FF_USAGE("--protocol is nboard or gtp, not '%s'", name);
    return NULL;
}

ff_error *ff_cli_engine(int argc, const char **argv) {
    static const ff_usage usage = {
        "engine",
        "Plays for a GUI or a match runner, over standard input and output. It keeps to the clock\n"
        "that it is given, and to every limit below.",
        "flipforge engine --protocol gtp --weights runs/first --depth 8", 0, 0};
    FF_SEARCHER searcher = {.settings = {.exact_empties = FF_EXACT_BY_LEVEL}};
    ff_search_player_settings *player = &searcher.settings;
    const char *protocol = NULL;
    bool list = false, json = false;
    const ff_option options[] = {
        FF_WEIGHTS_OPTION(searcher),
        {.name = "protocol",
         .type = FF_TEXT,
         .value = &protocol,
         .argument = "NAME",
         .help = "nboard or gtp (default: as the commands show)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &player->budget.depth,
         .argument = "D",
         .help = "moves to look ahead (default: what time allows, or 12)",
         .low = 1,
         .high = FF_MAX_DEPTH},
        {.name = "exact",
         .type = FF_INT,
         .value = &player->exact_empties,
         .argument = "EMPTIES",
         .help = "solve with this many empties or fewer (default: by depth)",
         .high = FF_SQUARES},
        FF_MOVETIME_OPTION(searcher),
        {.name = "nodes",
         .type = FF_U64,
         .value = &player->budget.nodes,
         .argument = "N",
         .help = "the most nodes for a position",
         .low = 1},
        {.name = "probcut",
         .type = FF_FLAG,
         .value = &player->selective,
         .help = "prune unlikely lines (default: only beyond depth 10)"},
        FF_SEARCH_THREADS_OPTION(searcher),
        FF_HASH_OPTION(searcher),
        FF_PARAMETER_OPTION(searcher),
        {.name = "list-options",
         .type = FF_FLAG,
         .value = &list,
         .help = "list the search's parameters, and exit"},
        {.name = "json", .type = FF_FLAG, .value = &json, .help = "list them as JSON"},
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (json && !list) return FF_USAGE("--json goes with --list-options");
    if (list) {
        ff_print_search_parameters(json);
        return NULL;
    }
    ff_engine_settings settings = {.protocol = FF_ENGINE_EITHER};
    if (protocol) FF_TRY(parse_protocol(protocol, &settings.protocol));
    FF_TRY(ff_searcher_open(&searcher));
    settings.player = searcher.settings;
    return ff_engine_run(searcher.weights, &settings, stdin, stdout);
}
