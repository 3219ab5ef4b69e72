#include "cli/analyze_input.h"
#include "cli/analyze_output.h"
#include "cli/commands.h"
#include "cli/searcher.h"
#include "exchange/weights_file.h"
#include <stdio.h>

enum { LEAST_HASH_BITS = 16, MOST_HASH_BITS = 25, MOST_EMPTIES = 40 };

typedef struct {
    ff_analysis analysis;
    ff_searcher *searcher;
} job;

/* Up to 512 MB, growing with the tree: a larger table than it needs only misses the cache. */
static int hash_bits_for(int empties) {
    const int bits = empties - 2;
    return bits < LEAST_HASH_BITS ? LEAST_HASH_BITS : bits > MOST_HASH_BITS ? MOST_HASH_BITS : bits;
}

static ff_error *solve(void *context, const ff_game *game) {
    job *work = context;
    const int empties = ff_board_is_over(game->board) ? 0 : ff_board_empties(game->board);
    if (empties > MOST_EMPTIES)
        fprintf(stderr, "With %d empties this may never finish; analyze gives an estimate.\n",
                empties);
    FF_TRY(ff_searcher_resize(work->searcher, hash_bits_for(empties)));
    ff_analysis_print(&work->analysis, work->searcher->search, game);
    return NULL;
}

/* Weights only order the moves, so a missing default costs time and nothing else. */
static ff_error *open_weights(ff_searcher *searcher) {
    ff_error *error = ff_weights_open(searcher->weights_name, &searcher->weights);
    if (!error || searcher->weights_name) return error;
    char text[1024];
    fprintf(stderr, "Solving without weights, which is slower: %s\n",
            ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    searcher->weights = NULL;
    return NULL;
}

ff_error *ff_cli_solve(int argc, const char **argv) {
    static const ff_usage usage = {
        "solve [FILE]",
        "Prints a best move and the result of perfect play, in discs for the side to move. Each\n"
        "line of FILE (or of standard input) is a board, as in OBF, or a list of moves. The\n"
        "weights only speed up the search.",
        "flipforge solve problems.obf", 0, 1};
    FF_SEARCHER searcher = {.threads = ff_cpu_count()};
    job work = {{.limits = {.depth = FF_MAX_DEPTH, .exact_empties = 64}}, &searcher};
    const ff_option options[] = {FF_WEIGHTS_OPTION(searcher),          FF_ALL_OPTION(work.analysis),
                                 FF_THREADS_OPTION(&searcher.threads), FF_HASH_OPTION(searcher),
                                 FF_JSON_OPTION(&work.analysis.json),  {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    FF_TRY(open_weights(&searcher));
    FF_TRY(ff_each_game(arguments.count ? arguments.items[0] : NULL, solve, &work));
    ff_analysis_print_totals(&work.analysis);
    return NULL;
}
