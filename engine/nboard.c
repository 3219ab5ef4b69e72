/* The NBoard protocol, version 2. It has no error reply, so complaints are status lines. */
#include "base/memory.h"
#include "base/number.h"
#include "core/notation.h"
#include "engine/nboard_game.h"
#include "engine/ranking.h"
#include "engine/session.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_ASKED = 1000, SETTING_NAME_SIZE = 64 }; /* plies or moves; bytes */

static void print_move(FILE *output, int move) {
    const char *name = move < FF_PASS ? ff_move_name(move) : "PA";
    fprintf(output, "%c%c", toupper((unsigned char)name[0]), name[1]);
}

static void print_nodes(FILE *output, uint64_t nodes, double seconds) {
    fprintf(output, "nodestats %" PRIu64 " %.3f\n", nodes, seconds);
}

static ff_error *greet(ff_session *session, const char *arguments) {
    (void)arguments;
    fprintf(session->output, "set myname %s\n", session->name);
    return NULL;
}

static ff_error *set_contempt(const char *value) {
    char *end = NULL;
    const bool none = ff_strtod(value, &end) == 0 && !*end;
    return none ? NULL : FF_FAIL("this engine has no contempt: a draw counts as 0");
}

/* "set NAME VALUE". Any name that NBoard does not define is the player's. */
static ff_error *set_named(ff_session *session, const char *arguments) {
    const size_t length = strcspn(arguments, " ");
    const char *value = arguments + length + strspn(arguments + length, " ");
    char name[SETTING_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)length, arguments);
    if (strcasecmp(name, "depth") == 0)
        return ff_parse_int("the depth", value, 1, MOST_ASKED,
                            &session->player.settings.player.budget.depth);
    if (strcasecmp(name, "contempt") == 0) return set_contempt(value);
    if (strcasecmp(name, "game") != 0) return ff_engine_player_set(&session->player, name, value);
    FF_TRY(ff_nboard_game_parse(value, &session->game, session->clocks));
    session->thought = 0;
    return NULL;
}

static ff_error *make_move(ff_session *session, const char *arguments) {
    FF_TRY(ff_nboard_game_move(arguments, session->thought, &session->game, session->clocks));
    session->thought = 0;
    return NULL;
}

static ff_error *go(ff_session *session, const char *arguments) {
    (void)arguments;
    const ff_search_result result =
        ff_session_think(session, &session->game, ff_inbox_interrupted(session->inbox));
    session->thought = result.seconds;
    print_nodes(session->output, result.nodes, result.seconds);
    fputs("=== ", session->output);
    print_move(session->output, result.move);
    fprintf(session->output, "/%.2f/%.3f\n", ff_discs(result.score), result.seconds);
    return NULL;
}

/* `source` is "search" or "book". The 0 is a search's variance, or a book's count of games. */
static void print_hints(FILE *output, const char *source, const ff_ranking *ranking) {
    for (int i = 0; i < ranking->count; i++) {
        const ff_search_result *result = &ranking->moves[i];
        fprintf(output, "%s ", source);
        print_move(output, result->move);
        for (int ply = 1; ply < result->line_length; ply++) {
            fputc('-', output);
            print_move(output, result->line[ply]);
        }
        fprintf(output, " %.2f 0 ", ff_discs(result->score));
        if (result->exact)
            fputs("100%\n", output);
        else
            fprintf(output, "%d\n", result->depth);
    }
}

static void print_ranking(void *output, const ff_ranking *ranking) {
    print_hints(output, "search", ranking);
    print_nodes(output, ranking->nodes, ranking->seconds);
    fflush(output);
}

static ff_error *hint(ff_session *session, const char *arguments) {
    int wanted = 1;
    if (*arguments) FF_TRY(ff_parse_int("the number of moves", arguments, 0, MOST_ASKED, &wanted));
    const ff_board board = session->game.board;
    if (ff_board_is_over(board)) return FF_FAIL("the game is over");
    fputs("status thinking\n", session->output);
    ff_search_limits limits = ff_session_begin_analysis(session);
    limits.context = session->output;
    ff_ranking ranking;
    limits.excluded = ff_rank_book_moves(session->player.settings.book, board, wanted, &ranking);
    print_hints(session->output, "book", &ranking);
    const int missing = wanted - ranking.count;
    if (!ranking.count || (missing && limits.excluded != ff_board_moves(board)))
        ff_rank_moves(&session->player.search, board, &limits, missing, print_ranking, &ranking);
    fputs("status\n", session->output);
    return NULL;
}

/* From the end backwards, so that each search profits from the one before. These scores alone
 * are Black's, since NBoard plots them as one curve. */
static ff_error *analyze(ff_session *session, const char *arguments) {
    (void)arguments;
    const ff_search_limits limits = ff_session_begin_analysis(session);
    fputs("status analyzing\n", session->output);
    for (int count = session->game.count; count >= 0; count--) {
        const ff_game game = ff_game_prefix(&session->game, count);
        const ff_search_result result =
            ff_any_search_run(&session->player.search, game.board, &limits);
        if (atomic_load(limits.stop)) break;
        const int for_black = game.colour == FF_BLACK ? result.score : -result.score;
        fprintf(session->output, "analysis %d %.2f\n", count, ff_discs(for_black));
        fflush(session->output);
    }
    fputs("status\n", session->output);
    return NULL;
}

static ff_error *ping(ff_session *session, const char *arguments) {
    fprintf(session->output, "pong%s%.40s\n", *arguments ? " " : "", arguments);
    return NULL;
}

static ff_error *refuse_to_learn(ff_session *session, const char *arguments) {
    (void)session;
    (void)arguments;
    return FF_FAIL("this engine only reads its book; add games to one with flipforge book grow");
}

typedef struct {
    const char *name;
    ff_error *(*run)(ff_session *session, const char *arguments); /* may be NULL */
} nboard_command;

static const nboard_command *find_nboard_command(const char *name) {
    static const nboard_command commands[] = {
        {.name = "nboard", .run = greet},
        {.name = "set", .run = set_named},
        {.name = "move", .run = make_move},
        {.name = "go", .run = go},
        {.name = "hint", .run = hint},
        {.name = "analyze", .run = analyze},
        {.name = "ping", .run = ping},
        {.name = "learn", .run = refuse_to_learn},
        {.name = "quit"},
    };
    for (size_t i = 0; i < FF_COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0) return &commands[i];
    return NULL;
}

/* Version 1 sent moves without the word. */
static bool is_bare_move(const char *name) {
    int square = 0;
    const char *rest = ff_move_scan(name, &square);
    return rest && (!*rest || *rest == '/');
}

bool ff_nboard_knows(const char *name) {
    return find_nboard_command(name) || is_bare_move(name);
}

static ff_error *run_nboard_command(ff_session *session, const ff_command_line *line) {
    if (line->too_long) return FF_FAIL("the line is longer than %d bytes", FF_MAX_COMMAND);
    if (is_bare_move(line->name)) return make_move(session, line->name);
    const nboard_command *found = find_nboard_command(line->name);
    if (!found) return FF_FAIL("unknown command");
    return found->run ? found->run(session, line->arguments) : NULL;
}

void ff_nboard_answer(ff_session *session, ff_command_line *line) {
    ff_error *error = run_nboard_command(session, line);
    if (!error) return;
    char text[FF_COMPLAINT_SIZE];
    fprintf(session->output, "status ignored '%s': %s\n", line->name,
            ff_error_text(error, text, sizeof text));
    ff_error_free(error);
}
