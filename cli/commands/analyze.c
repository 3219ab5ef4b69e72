#include "arena/outside.h"
#include "cli/analyze_input.h"
#include "cli/analyze_output.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/searcher.h"

enum { DEFAULT_DEPTH = 10, DEFAULT_EXACT = 16, AS_RECORDED = -1 };

typedef struct {
    ff_search *search;
    ff_outside_engine *engine; /* in place of the search, or NULL */
    int opening_moves;         /* or AS_RECORDED */
    ff_analysis_settings settings;
    ff_analysis_printer printer;
} job;

static int recorded_opening_moves(const ff_record *record) {
    int moves = 0;
    for (int ply = 0; ply < record->tags.opening_plies && ply < record->game.count; ply++)
        moves += record->game.moves[ply] != FF_PASS;
    return moves;
}

static ff_error *ask_engine(const job *work, const ff_game *game, ff_analysis *found) {
    FF_TRY(ff_outside_analyze(work->engine, game, &work->settings, found));
    ff_game_review *review = &found->review;
    int kept = 0;
    for (int i = 0; i < review->count; i++)
        if (review->moves[i].number > work->settings.opening_moves)
            review->moves[kept++] = review->moves[i];
    review->count = kept;
    return NULL;
}

static ff_error *analyze(void *context, const ff_record *record) {
    job *work = context;
    const ff_game *game = &record->game;
    work->settings.opening_moves =
        work->opening_moves == AS_RECORDED ? recorded_opening_moves(record) : work->opening_moves;
    ff_analysis found;
    if (work->engine)
        FF_TRY(ask_engine(work, game, &found));
    else
        ff_analyze(work->search, game, &work->settings, &found);
    ff_analysis_print(&work->printer, game, &found);
    return NULL;
}

/* Not the terminal's progress, which would keep Ctrl-C from ending a wait for input. */
static void print_note(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

static ff_error *open_engine(const ff_searcher *flags, job *work) {
    const ff_budget budget = {.depth = flags->settings.budget.depth,
                              .movetime = flags->movetime_ms / 1000.0};
    const ff_progress notes = {.note = print_note};
    FF_TRY(ff_outside_open(flags->weights_name, &budget, 1, &notes, &work->engine));
    work->printer.without_scores = !work->engine->gives_scores;
    return NULL;
}

static ff_error *open_search(ff_searcher *searcher, bool static_score, job *work) {
    FF_TRY(ff_searcher_open(searcher));
    FF_TRY(ff_search_player_open(&searcher->player, searcher->weights, &searcher->settings));
    work->search = searcher->player.search;
    work->settings.book = &searcher->book;
    work->settings.limits = ff_search_player_limits(&searcher->player, FF_START, NULL);
    if (static_score) work->settings.limits.depth = 0;
    return NULL;
}

ff_error *ff_cli_analyze(int argc, const char **argv) {
    static const ff_usage usage = {
        "analyze [FILE]",
        "Prints the best move, its score in discs for the side to move, and the best line. Each\n"
        "line of FILE (or of standard input) is a board or a list of moves; game records are read\n"
        "too. A finished game also gets the loss of each move. --weights also takes an engine:\n"
        "nboard:COMMAND or gtp:COMMAND.",
        "echo f5d6c3 | flipforge analyze --depth 12 --all", 0, 1};
    FF_SEARCHER searcher = {0};
    job work = {.opening_moves = AS_RECORDED, .settings = {.review_finished = true}};
    ff_search_player_settings *player = &searcher.settings;
    bool depth_given = false, exact_given = false;
    ff_reading reading = {0};
    const ff_option options[] = {
        FF_WEIGHTS_OPTION(searcher),
        {.name = "depth",
         .type = FF_INT,
         .value = &player->budget.depth,
         .argument = "D",
         .help = "moves to look ahead; 0 is static (default: 10)",
         .high = FF_MAX_DEPTH,
         .given = &depth_given},
        FF_MOVETIME_OPTION(searcher),
        FF_ALL_OPTION(&work.settings.all_moves),
        {.name = "review",
         .type = FF_FLAG,
         .value = &work.settings.review_any,
         .help = "give each move's loss in unfinished games too"},
        {.name = "opening-moves",
         .type = FF_INT,
         .value = &work.opening_moves,
         .argument = "N",
         .help = "the first N moves were set, and lose nothing (default: as recorded)",
         .high = FF_SQUARES},
        FF_BOOK_OPTION(searcher),
        FF_JSON_OPTION(&work.printer.json),
        FF_MORE_OPTIONS,
        {.name = "exact",
         .type = FF_INT,
         .value = &player->exact_empties,
         .argument = "EMPTIES",
         .help = "solve with this many empties or fewer (default: 16; 0 with a limit)",
         .high = FF_SQUARES,
         .given = &exact_given},
        {.name = "probcut",
         .type = FF_FLAG,
         .value = &player->selective,
         .help = "prune unlikely lines (default: only under --movetime alone)"},
        FF_SEARCH_THREADS_OPTION(searcher),
        FF_HASH_OPTION(searcher),
        FF_PARAMETER_OPTION(searcher),
        FF_POSITION_OPTIONS(&reading),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    const bool static_score = depth_given && player->budget.depth == 0;
    if (static_score && (work.settings.all_moves || work.settings.review_any || searcher.book_name))
        return FF_USAGE("--all, --review and --book need a depth of 1 or more");
    const bool by_engine = ff_player_kind_of(searcher.weights_name) != FF_PLAYER_WEIGHTS;
    if (by_engine && (static_score || exact_given || player->selective || player->threads ||
                      searcher.hash_bytes || searcher.book_name || searcher.assignments.count))
        return FF_USAGE("an engine takes a --depth of 1 or more, or a --movetime; set the rest in "
                        "its command, or with ,option.NAME=VALUE");
    if (!depth_given && searcher.movetime_ms) player->selective = true;
    if (!depth_given && !searcher.movetime_ms) {
        player->budget.depth = DEFAULT_DEPTH;
        if (!exact_given) player->exact_empties = DEFAULT_EXACT;
    }
    if (static_score) player->budget.depth = 1; /* in a budget, 0 is no limit */

    FF_TRY(by_engine ? open_engine(&searcher, &work) : open_search(&searcher, static_score, &work));
    work.printer.all_moves = work.settings.all_moves;
    ff_error *error =
        ff_each_record(arguments.count ? arguments.items[0] : NULL, &reading, analyze, &work);
    if (!error) ff_analysis_print_totals(&work.printer);
    ff_outside_close(work.engine);
    return error;
}
