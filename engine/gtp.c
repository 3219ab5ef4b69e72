/* The Go Text Protocol, version 2, with Othello's squares and Quarry's extension for other games.
 */
#include "base/memory.h"
#include "base/number.h"
#include "core/notation.h"
#include "engine/diagram.h"
#include "engine/session.h"
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORDS = 3, MAX_STONES = 1000000 };

typedef struct {
    ff_session *session;
    const char *id, *words[MAX_WORDS];
    bool answered;
} request;

/* Begins a successful reply. A command that does not call this gets an empty one. */
static FILE *reply(request *asked) {
    fprintf(asked->session->output, "=%s ", asked->id);
    asked->answered = true;
    return asked->session->output;
}

static ff_error *parse_colour(const char *word, ff_colour *colour) {
    static const char *const names[] = {"b", "w", "black", "white"};
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        *colour = i % 2 ? FF_WHITE : FF_BLACK;
        if (strcasecmp(word, names[i]) == 0) return NULL;
    }
    return FF_FAIL("syntax error: the colour is black or white");
}

/* The game with `colour` to move, after the other side's pass if that is forced. */
static bool turn_to(const ff_game *game, ff_colour colour, ff_game *out) {
    *out = *game;
    if (game->colour != colour && ff_board_is_legal(game->board, FF_PASS))
        ff_error_free(ff_game_play(out, FF_PASS));
    return out->colour == colour;
}

static bool can_move(const ff_game *game, ff_colour colour) {
    return ff_board_moves(game->colour == colour ? game->board : ff_board_pass(game->board)) != 0;
}

static ff_error *play_for(ff_session *session, ff_colour colour, int move) {
    ff_game game;
    const bool on_turn = turn_to(&session->game, colour, &game);
    const bool legal =
        move == FF_PASS ? !can_move(&game, colour) : on_turn && ff_board_is_legal(game.board, move);
    if (!legal) return FF_FAIL("illegal move");
    if (on_turn) FF_TRY(ff_game_play(&game, move));
    /* Passes that change nothing can come without end, so only so many are remembered. */
    if (game.count > session->game.count || session->undo_count < FF_MAX_PLIES)
        session->undo[session->undo_count++] = (uint8_t)session->game.count;
    session->game = game;
    return NULL;
}

static ff_error *play(request *asked) {
    ff_colour colour = FF_BLACK;
    FF_TRY(parse_colour(asked->words[0], &colour));
    int move = FF_NO_MOVE;
    const char *rest = ff_move_scan(asked->words[1], &move);
    if (!rest || *rest) return FF_FAIL("syntax error: a move is a square such as f5, or pass");
    return play_for(asked->session, colour, move);
}

static ff_error *choose(request *asked, bool playing) {
    ff_session *session = asked->session;
    ff_colour colour = FF_BLACK;
    FF_TRY(parse_colour(asked->words[0], &colour));
    ff_search_result result = {.move = FF_PASS};
    if (can_move(&session->game, colour)) {
        ff_game game;
        if (!turn_to(&session->game, colour, &game)) return FF_FAIL("it is the other side's turn");
        result = ff_session_think(session, &game, ff_inbox_abandoned(session->inbox));
    }
    if (playing) {
        FF_TRY(play_for(session, colour, result.move));
        ff_game_clock_charge(&session->clocks[colour], result.seconds);
    }
    const char *name = ff_move_name(result.move);
    fprintf(reply(asked), "%c%s", result.move == FF_PASS ? name[0] : toupper(name[0]), name + 1);
    return NULL;
}

static ff_error *genmove(request *asked) {
    return choose(asked, true);
}

static ff_error *reg_genmove(request *asked) {
    return choose(asked, false);
}

static ff_error *undo(request *asked) {
    ff_session *session = asked->session;
    if (!session->undo_count) return FF_FAIL("cannot undo");
    session->game = ff_game_prefix(&session->game, session->undo[--session->undo_count]);
    return NULL;
}

static ff_error *clear_board(request *asked) {
    ff_session *session = asked->session;
    session->game = ff_game_from(FF_START, FF_BLACK);
    session->undo_count = 0;
    session->forecast.count = 0;
    session->clocks[FF_BLACK] = session->clocks[FF_WHITE] = session->fresh_clock;
    ff_engine_player_forget(&session->player);
    return NULL;
}

static ff_error *boardsize(request *asked) {
    return strcmp(asked->words[0], "8") == 0 ? clear_board(asked) : FF_FAIL("unacceptable size");
}

static ff_error *set_game(request *asked) {
    return strcasecmp(asked->words[0], "Othello") == 0 ? NULL : FF_FAIL("unsupported game");
}

static ff_error *showboard(request *asked) {
    fputc('\n', reply(asked));
    ff_draw_board(asked->session->output, &asked->session->game, false);
    return NULL;
}

/* The engine plays for the largest margin, and so alike under any komi. */
static ff_error *set_komi(request *asked) {
    return ff_parse_real("the komi", asked->words[0], -DBL_MAX, DBL_MAX, &asked->session->komi);
}

static ff_error *final_score(request *asked) {
    const ff_game *game = &asked->session->game;
    if (!ff_board_is_over(game->board)) return FF_FAIL("cannot score");
    const double margin = ff_game_black_margin(game) - asked->session->komi;
    FILE *output = reply(asked);
    if (margin != 0) fputs(margin > 0 ? "B+" : "W+", output);
    fprintf(output, "%g", fabs(margin));
    return NULL;
}

/* The second and third arguments of both clock commands. */
static ff_error *parse_time(const request *asked, double *seconds, int *stones) {
    FF_TRY(ff_parse_real("the time", asked->words[1], 0, FF_MAX_CLOCK_SECONDS, seconds));
    return ff_parse_int("the number of stones", asked->words[2], 0, MAX_STONES, stones);
}

static ff_error *time_settings(request *asked) {
    ff_game_clock clock = {0};
    FF_TRY(ff_parse_real("the main time", asked->words[0], 0, FF_MAX_CLOCK_SECONDS, &clock.left));
    FF_TRY(parse_time(asked, &clock.period, &clock.period_moves));
    /* Overtime without stones is how the protocol says that there is no limit. */
    clock.running = clock.period > 0 ? clock.period_moves > 0 : clock.left > 0;
    if (clock.period == 0) clock.period_moves = 0;
    ff_session *session = asked->session;
    session->clocks[FF_BLACK] = session->clocks[FF_WHITE] = session->fresh_clock = clock;
    return NULL;
}

static ff_error *time_left(request *asked) {
    ff_colour colour = FF_BLACK;
    FF_TRY(parse_colour(asked->words[0], &colour));
    ff_game_clock clock = asked->session->clocks[colour];
    FF_TRY(parse_time(asked, &clock.left, &clock.moves));
    clock.running = true;
    asked->session->clocks[colour] = clock;
    return NULL;
}

static ff_error *set_option(request *asked) {
    return ff_engine_player_set(&asked->session->player, asked->words[0], asked->words[1]);
}

static ff_error *say_name(request *asked) {
    fputs(asked->session->name, reply(asked));
    return NULL;
}

static ff_error *known_command(request *asked) {
    fputs(ff_gtp_knows(asked->words[0]) ? "true" : "false", reply(asked));
    return NULL;
}

static ff_error *list_commands(request *asked);

typedef struct {
    const char *name;
    int words;
    ff_error *(*run)(request *asked); /* or NULL, for a fixed answer */
    const char *answer;
} gtp_command;

static const gtp_command gtp_commands[] = {
    {.name = "protocol_version", .answer = "2"},
    {.name = "name", .run = say_name},
    {.name = "version", .answer = FF_VERSION},
    {.name = "known_command", .words = 1, .run = known_command},
    {.name = "list_commands", .run = list_commands},
    {.name = "list_games", .answer = "Othello"},
    {.name = "set_game", .words = 1, .run = set_game},
    {.name = "boardsize", .words = 1, .run = boardsize},
    {.name = "clear_board", .run = clear_board},
    {.name = "komi", .words = 1, .run = set_komi},
    {.name = "play", .words = 2, .run = play},
    {.name = "genmove", .words = 1, .run = genmove},
    {.name = "reg_genmove", .words = 1, .run = reg_genmove},
    {.name = "undo", .run = undo},
    {.name = "showboard", .run = showboard},
    {.name = "time_settings", .words = 3, .run = time_settings},
    {.name = "time_left", .words = 3, .run = time_left},
    {.name = "final_score", .run = final_score},
    {.name = "set_option", .words = 2, .run = set_option},
    {.name = "quit", .answer = ""},
};

static ff_error *list_commands(request *asked) {
    FILE *output = reply(asked);
    for (size_t i = 0; i < FF_COUNT(gtp_commands); i++)
        fprintf(output, "%s%s", i ? "\n" : "", gtp_commands[i].name);
    return NULL;
}

static const gtp_command *find_gtp_command(const char *name) {
    for (size_t i = 0; i < FF_COUNT(gtp_commands); i++)
        if (strcmp(name, gtp_commands[i].name) == 0) return &gtp_commands[i];
    return NULL;
}

bool ff_gtp_knows(const char *name) {
    return find_gtp_command(name) != NULL;
}

static ff_error *run_gtp_command(request *asked, ff_command_line *line) {
    const gtp_command *found = find_gtp_command(line->name);
    if (!found) return FF_FAIL("unknown command");
    if (line->too_long) return FF_FAIL("the line is longer than %d bytes", FF_MAX_COMMAND);
    line->arguments[strcspn(line->arguments, "#")] = '\0';
    char *rest = NULL;
    for (int i = 0; i < found->words; i++) {
        asked->words[i] = strtok_r(i ? NULL : line->arguments, " ", &rest);
        if (!asked->words[i]) return FF_FAIL("syntax error: an argument is missing");
    }
    if (found->run) FF_TRY(found->run(asked));
    if (!asked->answered) fputs(found->answer ? found->answer : "", reply(asked));
    return NULL;
}

void ff_gtp_answer(ff_session *session, ff_command_line *line) {
    request asked = {.session = session, .id = line->id};
    ff_error *error = run_gtp_command(&asked, line);
    char text[FF_COMPLAINT_SIZE];
    if (error)
        fprintf(session->output, "?%s %s", line->id, ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    fputs("\n\n", session->output);
}
