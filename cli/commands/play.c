#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text/text.h"
#include "cli/analyze_input.h"
#include "cli/commands.h"
#include "cli/play_save.h"
#include "cli/searcher.h"
#include "core/notation.h"
#include "engine/analysis.h"
#include "engine/diagram.h"
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_LEVEL = 20, HINT_DEPTH = 10, HINT_MOVES = 3, MOST_SECONDS = 10 };

typedef struct {
    ff_search *search;
    ff_game game;
    ff_colour person;
    int level;
    bool changed, done;          /* the board needs drawing; the person has left */
    char save_path[FF_PATH_MAX]; /* written after every change, unless empty */
} table;

static const char *name_of(ff_colour colour) {
    return colour == FF_BLACK ? "Black" : "White";
}

static void complain(ff_error *error) {
    char text[1024];
    if (error) printf("Sorry, %s.\n", ff_error_text(error, text, sizeof text));
    ff_error_free(error);
}

static void show(const table *at) {
    const char *term = getenv("TERM");
    putchar('\n');
    ff_draw_board(stdout, &at->game,
                  isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && term &&
                      strcmp(term, "dumb") != 0);
    putchar('\n');
    if (!ff_board_is_over(at->game.board)) return;
    const int margin = ff_game_black_margin(&at->game);
    if (margin)
        printf("%s wins by %d.\n", name_of(margin > 0 ? FF_BLACK : FF_WHITE), abs(margin));
    else
        puts("A draw.");
}

/* Makes the computer's moves and all forced passes, until the person has a choice. */
static ff_error *advance(table *at) {
    ff_game *game = &at->game;
    while (!ff_board_is_over(game->board)) {
        int move = FF_PASS;
        if (!ff_board_moves(game->board)) {
            printf("%s has no move and passes.\n", name_of(game->colour));
        } else if (game->colour == at->person) {
            break;
        } else {
            ff_search_limits limits = ff_limits_at_depth(at->level);
            limits.seconds = MOST_SECONDS;
            move = ff_search_run(at->search, game->board, &limits).move;
            printf("%s plays %s.\n", name_of(game->colour), ff_move_name(move));
        }
        FF_TRY(ff_game_play(game, move));
    }
    return NULL;
}

static ff_error *hint(table *at, const char *argument) {
    (void)argument;
    if (ff_board_is_over(at->game.board)) return FF_FAIL("the game is over");
    ff_search_limits limits = ff_limits_at_depth(at->level > HINT_DEPTH ? at->level : HINT_DEPTH);
    limits.seconds = MOST_SECONDS;
    ff_ranking ranking;
    ff_rank_moves(at->search, at->game.board, &limits, HINT_MOVES, NULL, &ranking);
    for (const ff_search_result *move = ranking.moves; move < ranking.moves + ranking.count; move++)
        printf("  %s %+6.1f discs%s\n", ff_move_name(move->move), ff_discs(move->score),
               move->exact ? ", exactly" : "");
    return NULL;
}

static ff_error *undo(table *at, const char *argument) {
    (void)argument;
    for (int count = at->game.count - 1; count >= 0; count--) {
        const ff_game before = ff_game_prefix(&at->game, count);
        if (before.colour != at->person || at->game.moves[count] == FF_PASS) continue;
        at->game = before;
        at->changed = true;
        return NULL;
    }
    return FF_FAIL("you have no move to take back");
}

static ff_error *level(table *at, const char *argument) {
    if (*argument) FF_TRY(ff_parse_int("the level", argument, 1, MAX_LEVEL, &at->level));
    printf("Level %d.\n", at->level);
    return NULL;
}

static ff_error *swap(table *at, const char *argument) {
    (void)argument;
    at->person = at->person == FF_BLACK ? FF_WHITE : FF_BLACK;
    printf("You are %s.\n", name_of(at->person));
    at->changed = true;
    return NULL;
}

static ff_error *new_game(table *at, const char *argument) {
    (void)argument;
    if (*at->save_path)
        printf("The last game stays in %s; this one is not saved.\n", at->save_path);
    *at->save_path = '\0';
    at->game = ff_game_from(FF_START, FF_BLACK);
    at->changed = true;
    return NULL;
}

static ff_error *save(table *at, const char *path) {
    if (!*path) path = at->save_path;
    if (!*path) return FF_FAIL("say where, as in: save game.txt");
    if (strcmp(path, at->save_path) != 0 && ff_path_exists(path))
        return FF_FAIL("'%s' exists already; choose another name", path);
    FF_TRY(ff_saved_game_write(path, &at->game));
    if (path != at->save_path) snprintf(at->save_path, sizeof at->save_path, "%s", path);
    printf("Saved in %s, now and after every move.\n", path);
    return NULL;
}

static ff_error *quit(table *at, const char *argument) {
    (void)argument;
    at->done = true;
    return NULL;
}

static ff_error *help(table *at, const char *argument);

static const struct {
    const char *name, *argument, *help;
    ff_error *(*run)(table *at, const char *argument);
} commands[] = {
    {"hint", "", "show the best moves", hint},
    {"undo", "", "take back your last move", undo},
    {"level", "N", "set the computer's strength, 1 to 20", level},
    {"swap", "", "change sides", swap},
    {"save", "FILE", "keep the game in a file", save},
    {"new", "", "start again", new_game},
    {"help", "", "show this list", help},
    {"quit", "", "leave", quit},
};

static ff_error *help(table *at, const char *argument) {
    (void)at, (void)argument;
    printf("  %-11s play a square marked *\n", "f5");
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        printf("  %-5s %-5s %s\n", commands[i].name, commands[i].argument, commands[i].help);
    return NULL;
}

static ff_error *obey(table *at, char *line) {
    int move = FF_NO_MOVE;
    const char *rest = ff_move_scan(line, &move);
    if (rest && !*rest) {
        FF_TRY(ff_game_play(&at->game, move));
        at->changed = true;
        return NULL;
    }
    /* A command may be shortened; the first that fits is taken. */
    const size_t length = strcspn(line, " \t");
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        if (strncasecmp(line, commands[i].name, length) == 0)
            return commands[i].run(at, ff_text_trim(line + length));
    return FF_FAIL("'%.20s' is neither a square nor a command; try help", line);
}

static ff_error *converse(table *at, ff_text *input) {
    printf("You are %s, against level %d. Type a square marked *, or help.\n", name_of(at->person),
           at->level);
    while (!at->done) {
        if (at->changed) {
            FF_TRY(advance(at));
            show(at);
            if (*at->save_path) complain(ff_saved_game_write(at->save_path, &at->game));
            at->changed = false;
        }
        fputs(ff_board_is_over(at->game.board) ? "undo, save, new or quit> " : "Your move> ",
              stdout);
        fflush(stdout);
        char *line = NULL;
        FF_TRY(ff_text_line(input, &line));
        if (!line) break;
        line = ff_text_trim(line);
        if (*line) complain(obey(at, line));
    }
    char moves[FF_TRANSCRIPT_TEXT];
    printf("\nMoves: %s\n", at->game.count ? ff_game_format(&at->game, moves) : "none");
    return NULL;
}

static ff_error *take_only_game(void *context, const ff_game *game) {
    table *at = context;
    if (at->changed) return FF_FAIL("there are several games or positions; play needs one");
    at->game = *game;
    at->changed = true;
    return NULL;
}

/* Returns to a saved game, or begins from `start`, which may be NULL. */
static ff_error *set_up(table *at, const char *start, const char *save_path) {
    const bool saved = save_path && ff_path_exists(save_path);
    if (saved && start)
        return FF_USAGE("'%s' exists: go on with --save alone, or choose another name", save_path);
    if (start) FF_TRY(ff_each_game(start, take_only_game, at));
    if (saved) FF_TRY(ff_saved_game_read(save_path, &at->game));
    if (save_path) FF_TRY(ff_saved_game_write(save_path, &at->game));
    snprintf(at->save_path, sizeof at->save_path, "%s", save_path ? save_path : "");
    at->changed = true;
    return NULL;
}

ff_error *ff_cli_play(int argc, const char **argv) {
    static const ff_usage usage = {
        "play [FILE]",
        "Plays a game against you in the terminal, from the start or from the game or position in\n"
        "FILE. Type help during the game for hints, undo, levels and saving.",
        "flipforge play --level 3 --save game.txt", 0, 1};
    FF_SEARCHER searcher = {.threads = 1};
    table at = {.game = ff_game_from(FF_START, FF_BLACK), .level = 4};
    const char *colour = NULL, *save_path = NULL;
    const ff_option options[] = {FF_WEIGHTS_OPTION(searcher),
                                 {.name = "level",
                                  .type = FF_INT,
                                  .value = &at.level,
                                  .argument = "N",
                                  .help = "moves that the computer looks ahead (default: 4)",
                                  .low = 1,
                                  .high = MAX_LEVEL},
                                 {.name = "colour",
                                  .type = FF_TEXT,
                                  .value = &colour,
                                  .argument = "SIDE",
                                  .help = "yours: black or white (default: the side to move)"},
                                 {.name = "save",
                                  .type = FF_TEXT,
                                  .value = &save_path,
                                  .argument = "FILE",
                                  .help = "save after every move; go on from FILE if it exists"},
                                 FF_SEARCH_THREADS_OPTION(searcher),
                                 {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (colour && strcasecmp(colour, "black") != 0 && strcasecmp(colour, "white") != 0)
        return FF_USAGE("--colour is black or white, not '%s'", colour);
    FF_TRY(ff_searcher_open(&searcher, FF_PLAY_HASH_BITS));
    at.search = searcher.search;
    FF_TRY(set_up(&at, arguments.count ? arguments.items[0] : NULL, save_path));
    /* A saved game leaves out a last pass, after which it is the person's turn. */
    if (!colour && ff_board_is_legal(at.game.board, FF_PASS))
        FF_TRY(ff_game_play(&at.game, FF_PASS));
    at.person = !colour ? at.game.colour : strcasecmp(colour, "black") == 0 ? FF_BLACK : FF_WHITE;
    ff_text *input = NULL;
    FF_TRY(ff_text_open(NULL, &input));
    ff_error *error = converse(&at, input);
    ff_text_close(input);
    return error;
}
