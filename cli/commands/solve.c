#include "cli/analyze_input.h"
#include "cli/analyze_output.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/searcher.h"
#include "exchange/weights_file.h"
#include <stdio.h>

enum { MOST_EMPTIES = 40 };

typedef struct {
    ff_searcher *searcher;
    ff_analysis_settings settings;
    ff_analysis_printer printer;
} job;

/* Opens the player, or opens it anew if this problem wants a table of another size. */
static ff_error *fit_player(ff_searcher *searcher, int empties) {
    ff_search_player_settings settings = searcher->settings;
    if (!settings.hash_bits) settings.hash_bits = ff_hash_bits_for_solving(empties);
    if (settings.hash_bits == searcher->player.settings.hash_bits) return NULL;
    ff_search_player_close(&searcher->player);
    return ff_search_player_open(&searcher->player, searcher->weights, &settings);
}

static ff_error *solve(void *context, const ff_game *game) {
    job *work = context;
    const int empties = ff_board_is_over(game->board) ? 0 : ff_board_empties(game->board);
    if (empties > MOST_EMPTIES)
        fprintf(stderr, "With %d empties this may never finish; analyze gives an estimate.\n",
                empties);
    FF_TRY(fit_player(work->searcher, empties));
    ff_analysis found;
    ff_analyze(work->searcher->player.search, game, &work->settings, &found);
    ff_analysis_print(&work->printer, game, &found);
    return NULL;
}

/* Weights only order the moves, so a missing default costs time and nothing else. */
static ff_error *open_weights(ff_searcher *searcher) {
    ff_error *error = ff_weights_open(searcher->weights_name, &searcher->weights);
    if (!error || searcher->weights_name) return error;
    char text[sizeof error->message];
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
    FF_SEARCHER searcher = {.settings = {.threads = ff_cpu_count()}};
    job work = {.searcher = &searcher,
                .settings = {.limits = {.depth = FF_MAX_DEPTH, .exact_empties = FF_SQUARES}}};
    ff_reading reading = {0};
    const ff_option options[] = {
        FF_WEIGHTS_OPTION(searcher),
        FF_ALL_OPTION(&work.settings.all_moves),
        FF_THREADS_OPTION(&searcher.settings.threads),
        FF_HASH_OPTION(searcher),
        FF_PARAMETER_OPTION(searcher),
        FF_POSITION_OPTIONS(&reading),
        FF_JSON_OPTION(&work.printer.json),
        {0},
    };
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    FF_TRY(ff_searcher_settle(&searcher));
    FF_TRY(open_weights(&searcher));
    work.printer.all_moves = work.settings.all_moves;
    FF_TRY(ff_each_game(arguments.count ? arguments.items[0] : NULL, &reading, solve, &work));
    ff_analysis_print_totals(&work.printer);
    return NULL;
}
