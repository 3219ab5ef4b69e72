#include "cli/terminal_game.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text/text.h"
#include "cli/saved_game.h"
#include "core/notation.h"
#include "engine/diagram.h"
#include "engine/ranking.h"
#include "search/arithmetic.h"
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { HINT_LEVEL = 10, HINT_MOVES = 3, MOST_SECONDS = 10 };

typedef struct {
    ff_engine_player *player;
    ff_game game;
    ff_colour person;
    int level;
    ff_overwrite overwrite;
    bool changed, done;          /* the board needs drawing; the person has left */
    char save_path[FF_PATH_MAX]; /* written after every change, unless empty */
} conversation;

static void complain(ff_error *error) {
    char text[sizeof error->message];
    if (error) printf("Sorry, %s.\n", ff_error_text(error, text, sizeof text));
    ff_error_free(error);
}

static void show(const conversation *talk) {
    const char *term = getenv("TERM");
    putchar('\n');
    ff_draw_board(stdout, &talk->game,
                  isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && term &&
                      strcmp(term, "dumb") != 0);
    putchar('\n');
    if (!ff_board_is_over(talk->game.board)) return;
    const int margin = ff_game_black_margin(&talk->game);
    if (margin)
        printf("%s wins by %d.\n", ff_colour_name(margin > 0 ? FF_BLACK : FF_WHITE), abs(margin));
    else
        puts("A draw.");
}

/* Makes the computer's moves and all forced passes, until the person has a choice. */
static ff_error *advance(conversation *talk) {
    ff_game *game = &talk->game;
    while (!ff_board_is_over(game->board)) {
        int move = FF_PASS;
        if (!ff_board_moves(game->board)) {
            printf("%s has no move and passes.\n", ff_colour_name(game->colour));
        } else if (game->colour == talk->person) {
            break;
        } else {
            talk->player->settings.player.budget.depth = talk->level;
            move = ff_engine_player_move(talk->player, game->board, NULL, NULL).move;
            printf("%s plays %s.\n", ff_colour_name(game->colour), ff_move_name(move));
        }
        FF_TRY(ff_game_play(game, move));
    }
    return NULL;
}

static ff_error *hint(conversation *talk, const char *argument) {
    (void)argument;
    if (ff_board_is_over(talk->game.board)) return FF_FAIL("the game is over");
    ff_engine_player *player = talk->player;
    const ff_board board = talk->game.board;
    player->settings.player.budget.depth = ff_max(talk->level, HINT_LEVEL);
    const ff_search_limits limits = ff_engine_player_limits(player, board, NULL);
    ff_ranking ranking;
    const bool from_book = ff_rank_book_moves(player->settings.book, board, HINT_MOVES, &ranking);
    if (!from_book) ff_rank_moves(&player->search, board, &limits, HINT_MOVES, NULL, &ranking);
    const char *source = from_book ? ", by the book" : "";
    for (const ff_search_result *move = ranking.moves; move < ranking.moves + ranking.count; move++)
        printf("  %s %+6.1f discs%s\n", ff_move_name(move->move), ff_discs(move->score),
               move->exact ? ", exactly" : source);
    return NULL;
}

static ff_error *undo(conversation *talk, const char *argument) {
    (void)argument;
    for (int count = talk->game.count - 1; count >= 0; count--) {
        const ff_game before = ff_game_prefix(&talk->game, count);
        if (before.colour != talk->person || talk->game.moves[count] == FF_PASS) continue;
        talk->game = before;
        talk->changed = true;
        return NULL;
    }
    return FF_FAIL("you have no move to take back");
}

static ff_error *level(conversation *talk, const char *argument) {
    if (*argument) FF_TRY(ff_parse_int("the level", argument, 1, FF_MAX_LEVEL, &talk->level));
    printf("Level %d.\n", talk->level);
    return NULL;
}

static ff_error *swap(conversation *talk, const char *argument) {
    (void)argument;
    talk->person = ff_other_colour(talk->person);
    printf("You are %s.\n", ff_colour_name(talk->person));
    talk->changed = true;
    return NULL;
}

static ff_error *new_game(conversation *talk, const char *argument) {
    (void)argument;
    if (*talk->save_path)
        printf("The last game stays in %s; this one is not saved.\n", talk->save_path);
    *talk->save_path = '\0';
    talk->game = ff_game_from(FF_START, FF_BLACK);
    talk->changed = true;
    return NULL;
}

static ff_error *save(conversation *talk, const char *path) {
    if (!*path) path = talk->save_path;
    if (!*path) return FF_FAIL("say where, as in: save game.txt");
    if (strcmp(path, talk->save_path) != 0) FF_TRY(ff_destination_check(path, talk->overwrite));
    FF_TRY(ff_saved_game_write(path, &talk->game));
    if (path != talk->save_path) snprintf(talk->save_path, sizeof talk->save_path, "%s", path);
    printf("Saved in %s, now and after every move.\n", path);
    return NULL;
}

static ff_error *quit(conversation *talk, const char *argument) {
    (void)argument;
    talk->done = true;
    return NULL;
}

static ff_error *help(conversation *talk, const char *argument);

static const struct {
    const char *name, *argument, *help;
    ff_error *(*run)(conversation *talk, const char *argument);
} commands[] = {
    {.name = "hint", .argument = "", .help = "show the best moves", .run = hint},
    {.name = "undo", .argument = "", .help = "take back your last move", .run = undo},
    {.name = "level",
     .argument = "N",
     .help = "set the computer's strength, 1 to 20",
     .run = level},
    {.name = "swap", .argument = "", .help = "change sides", .run = swap},
    {.name = "save", .argument = "FILE", .help = "keep the game in a file", .run = save},
    {.name = "new", .argument = "", .help = "start again", .run = new_game},
    {.name = "help", .argument = "", .help = "show this list", .run = help},
    {.name = "quit", .argument = "", .help = "leave", .run = quit},
};

static ff_error *help(conversation *talk, const char *argument) {
    (void)talk;
    (void)argument;
    printf("  %-11s play a square marked *\n", "f5");
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        printf("  %-5s %-5s %s\n", commands[i].name, commands[i].argument, commands[i].help);
    return NULL;
}

static ff_error *obey(conversation *talk, char *line) {
    int move = FF_NO_MOVE;
    const char *rest = ff_move_scan(line, &move);
    if (rest && !*rest) {
        FF_TRY(ff_game_play(&talk->game, move));
        talk->changed = true;
        return NULL;
    }
    /* A command may be shortened; the first that fits is taken. */
    const size_t length = strcspn(line, " \t");
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        if (strncasecmp(line, commands[i].name, length) == 0)
            return commands[i].run(talk, ff_text_trim(line + length));
    return FF_FAIL("'%.20s' is neither a square nor a command; try help", line);
}

static ff_error *converse(conversation *talk, ff_text *input) {
    printf("You are %s, against level %d. Type a square marked *, or help.\n",
           ff_colour_name(talk->person), talk->level);
    while (!talk->done) {
        if (talk->changed) {
            FF_TRY(advance(talk));
            show(talk);
            if (*talk->save_path) complain(ff_saved_game_write(talk->save_path, &talk->game));
            talk->changed = false;
        }
        fputs(ff_board_is_over(talk->game.board) ? "undo, save, new or quit> " : "Your move> ",
              stdout);
        fflush(stdout);
        char *line = NULL;
        FF_TRY(ff_text_line(input, &line));
        if (!line) break;
        line = ff_text_trim(line);
        if (*line) complain(obey(talk, line));
    }
    char moves[FF_TRANSCRIPT_TEXT];
    printf("\nMoves: %s\n", talk->game.count ? ff_game_format(&talk->game, moves) : "none");
    return NULL;
}

ff_error *ff_terminal_game_run(ff_engine_player *player,
                               const ff_terminal_game_settings *settings) {
    conversation talk = {.player = player,
                         .game = settings->game,
                         .person = settings->person,
                         .level = settings->level,
                         .overwrite = settings->overwrite,
                         .changed = true};
    if (settings->save_path)
        snprintf(talk.save_path, sizeof talk.save_path, "%s", settings->save_path);
    player->settings.player.budget.movetime = MOST_SECONDS;
    ff_text *input = NULL;
    FF_TRY(ff_text_open(NULL, &input));
    ff_error *error = converse(&talk, input);
    ff_text_close(input);
    return error;
}
