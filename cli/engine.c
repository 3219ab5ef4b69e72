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
    FF_SEARCHER searcher = {.threads = 1};
    ff_engine_settings settings = {.exact_empties = -1};
    const char *protocol = NULL;
    int movetime = 0;
    const ff_option options[] = {
        FF_WEIGHTS_OPTION(searcher),
        {"protocol", FF_TEXT, &protocol, "NAME", "nboard or gtp (default: as the commands show)", 0,
         0, NULL},
        {"depth", FF_INT, &settings.depth, "D",
         "moves to look ahead (default: what time allows, or 12)", 1, FF_MAX_DEPTH, NULL},
        {"exact", FF_INT, &settings.exact_empties, "EMPTIES",
         "solve with this many empties or fewer (default: by depth)", 0, 64, NULL},
        FF_MOVETIME_OPTION(&movetime),
        {"nodes", FF_U64, &settings.nodes, "N", "the most nodes for a position", 1, 0, NULL},
        {"probcut", FF_FLAG, &settings.selective, NULL,
         "prune unlikely lines (default: only beyond depth 10)", 0, 0, NULL},
        FF_SEARCH_THREADS_OPTION(searcher),
        FF_HASH_OPTION(searcher),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (protocol) FF_TRY(parse_protocol(protocol, &settings.protocol));
    settings.seconds = movetime / 1000.0;
    FF_TRY(ff_searcher_open(&searcher, FF_PLAY_HASH_BITS));
    return ff_engine_run(searcher.search, &settings, stdin, stdout);
}
