#include "cli/analyze_input.h"
#include "cli/analyze_output.h"
#include "cli/commands.h"
#include "cli/searcher.h"

enum { DEFAULT_DEPTH = 10, DEFAULT_EXACT = 16 };

typedef struct {
    ff_analysis analysis;
    ff_search *search;
    bool review_all;
} job;

static ff_error *analyze(void *context, const ff_game *game) {
    job *work = context;
    const bool whole_game = game->count && ff_board_is_over(game->board);
    work->analysis.review = work->review_all || (whole_game && work->analysis.limits.depth > 0);
    ff_analysis_print(&work->analysis, work->search, game);
    return NULL;
}

ff_error *ff_cli_analyze(int argc, const char **argv) {
    static const ff_usage usage = {
        "analyze [FILE]",
        "Prints the best move, its score in discs for the side to move, and the best line. Each\n"
        "line of FILE (or of standard input) is a board or a list of moves; game records are read\n"
        "too. A finished game also gets the loss of each move.",
        "echo f5d6c3 | flipforge analyze --depth 12 --all", 0, 1};
    FF_SEARCHER searcher = {.threads = 1};
    job work = {0};
    ff_search_limits *limits = &work.analysis.limits;
    int movetime = 0;
    bool depth_given = false, exact_given = false;
    const ff_option options[] = {
        FF_WEIGHTS_OPTION(searcher),
        {.name = "depth",
         .type = FF_INT,
         .value = &limits->depth,
         .argument = "D",
         .help = "moves to look ahead; 0 is static (default: 10)",
         .high = FF_MAX_DEPTH,
         .given = &depth_given},
        {.name = "exact",
         .type = FF_INT,
         .value = &limits->exact_empties,
         .argument = "EMPTIES",
         .help = "solve with this many empties or fewer (default: 16; 0 with a limit)",
         .high = 64,
         .given = &exact_given},
        FF_MOVETIME_OPTION(&movetime),
        {.name = "probcut",
         .type = FF_FLAG,
         .value = &limits->selective,
         .help = "prune unlikely lines (default: only under --movetime alone)"},
        FF_ALL_OPTION(work.analysis),
        {.name = "review",
         .type = FF_FLAG,
         .value = &work.review_all,
         .help = "give each move's loss in unfinished games too"},
        FF_SEARCH_THREADS_OPTION(searcher),
        FF_HASH_OPTION(searcher),
        FF_JSON_OPTION(&work.analysis.json),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    limits->seconds = movetime / 1000.0;
    if (!depth_given) limits->depth = movetime ? FF_MAX_DEPTH : DEFAULT_DEPTH;
    if (!depth_given && movetime) limits->selective = true;
    if (!depth_given && !movetime && !exact_given) limits->exact_empties = DEFAULT_EXACT;
    if (limits->depth == 0 && (work.analysis.all || work.review_all))
        return FF_USAGE("--all and --review need a depth of 1 or more");

    /* A table that fits the cache is faster for shallow searches. */
    const int reach =
        limits->depth + 10 > limits->exact_empties ? limits->depth + 10 : limits->exact_empties;
    FF_TRY(ff_searcher_open(&searcher, reach < FF_PLAY_HASH_BITS ? reach : FF_PLAY_HASH_BITS));
    work.search = searcher.search;
    FF_TRY(ff_each_game(arguments.count ? arguments.items[0] : NULL, analyze, &work));
    ff_analysis_print_totals(&work.analysis);
    return NULL;
}
