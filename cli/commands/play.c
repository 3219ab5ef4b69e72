#include "base/memory.h"
#include "cli/analyze_input.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/saved_game.h"
#include "cli/searcher.h"
#include "cli/terminal_game.h"
#include "exchange/weights_file.h"
#include <strings.h>

enum { DEFAULT_LEVEL = 4 };

typedef struct {
    ff_game *game;
    bool found;
} only_game;

static ff_error *take_only_game(void *context, const ff_game *game) {
    only_game *only = context;
    if (only->found) return FF_FAIL("there are several games or positions; play needs one");
    *only->game = *game;
    only->found = true;
    return NULL;
}

/* Returns to a saved game, or begins from `start`, which may be NULL. */
static ff_error *set_up(ff_terminal_game_settings *settings, const char *start,
                        const ff_reading *reading) {
    const char *path = settings->save_path;
    if (path && !start && ff_saved_game_read(path, &settings->game)) return NULL;
    ff_error *refusal = path ? ff_destination_check(path, settings->overwrite) : NULL;
    if (refusal)
        return FF_WRAP(refusal, start ? "to go on with a saved game, give --save alone"
                                      : "that is not a saved game");
    settings->game = ff_game_from(FF_START, FF_BLACK);
    if (start)
        FF_TRY(ff_each_game(start, reading, take_only_game, &(only_game){.game = &settings->game}));
    return path ? ff_saved_game_write(path, &settings->game) : NULL;
}

/* `colour` is the flag's text, or NULL for the side to move. */
static ff_error *choose_side(ff_terminal_game_settings *settings, const char *colour) {
    if (colour) {
        settings->person = strcasecmp(colour, "black") == 0 ? FF_BLACK : FF_WHITE;
        return NULL;
    }
    /* A saved game leaves out a last pass, after which it is the person's turn. */
    if (ff_board_is_legal(settings->game.board, FF_PASS))
        FF_TRY(ff_game_play(&settings->game, FF_PASS));
    settings->person = settings->game.colour;
    return NULL;
}

static ff_error *run_game(const ff_searcher *searcher, double vary,
                          const ff_terminal_game_settings *game) {
    ff_engine_settings settings = {
        .player = searcher->settings, .book = &searcher->book, .vary = (int)(vary * FF_DISC)};
    settings.player.exact_empties = FF_EXACT_BY_LEVEL;
    ff_engine_player player;
    ff_error *error = ff_engine_player_open(&player, searcher->weights, &settings);
    if (!error) error = ff_terminal_game_run(&player, game);
    ff_engine_player_close(&player);
    return error;
}

ff_error *ff_cli_play(int argc, const char **argv) {
    static const ff_usage usage = {
        "play [FILE]",
        "Plays a game against you in the terminal, from the start or from the game or position in\n"
        "FILE. Type help during the game for hints, undo, levels and saving.",
        "flipforge play --level 3 --save game.txt", 0, 1};
    FF_SEARCHER searcher = {0};
    ff_terminal_game_settings settings = {.level = DEFAULT_LEVEL};
    const char *colour = NULL;
    double vary = 0;
    ff_reading reading = {0};
    const ff_option options[] = {
        {.name = "level",
         .type = FF_INT,
         .value = &settings.level,
         .argument = "N",
         .help = "moves that the computer looks ahead (default: 4)",
         .low = 1,
         .high = FF_MAX_LEVEL},
        {.name = "colour",
         .type = FF_TEXT,
         .value = &colour,
         .argument = "SIDE",
         .help = "yours: black or white (default: the side to move)"},
        {.name = "save",
         .type = FF_TEXT,
         .value = &settings.save_path,
         .argument = "FILE",
         .help = "save after every move; go on from FILE if it exists"},
        FF_WEIGHTS_OPTION(searcher),
        FF_BOOK_OPTION(searcher),
        {.name = "vary",
         .type = FF_REAL,
         .value = &vary,
         .argument = "DISCS",
         .help = "the computer plays any move that loses at most this (default: 0)",
         .high = FF_SQUARES},
        FF_MORE_OPTIONS,
        FF_SEARCH_THREADS_OPTION(searcher),
        FF_FORCE_OPTION(&settings.overwrite.force),
        FF_POSITION_OPTIONS(&reading),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (colour && strcasecmp(colour, "black") != 0 && strcasecmp(colour, "white") != 0)
        return FF_USAGE("--colour is black or white, not '%s'", colour);
    FF_TRY(ff_searcher_open(&searcher));
    char weights[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(searcher.weights_name, weights));
    const char *start = arguments.count ? arguments.items[0] : NULL;
    const char *const inputs[] = {start, weights, searcher.book_name};
    settings.overwrite.inputs = inputs;
    settings.overwrite.input_count = FF_COUNT(inputs);
    FF_TRY(set_up(&settings, start, &reading));
    FF_TRY(choose_side(&settings, colour));
    return run_game(&searcher, vary, &settings);
}
