/* Driving an engine over GTP, in the subset that all known engines accept: no ids, colours in lower
 * case, and no passes. */
#include "arena/drivers/seat.h"
#include "arena/running_time.h"
#include "core/notation.h"
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { REPLY_SIZE = 128, COMMAND_SIZE = 96 };

static const char *const colours[] = {[FF_BLACK] = "black", [FF_WHITE] = "white"};

typedef struct {
    bool success;
    char text[REPLY_SIZE]; /* the start of its first line */
} reply;

static void note_command(ff_gtp_state *engine, const char *name) {
    engine->has_name |= strcmp(name, "name") == 0;
    engine->has_set_game |= strcmp(name, "set_game") == 0;
    engine->has_time_settings |= strcmp(name, "time_settings") == 0;
    engine->has_time_left |= strcmp(name, "time_left") == 0;
}

static ff_fault ask(ff_seat *seat, const char *command, reply *out) {
    FF_TRY_ENGINE(ff_process_send(seat->process, "%s", command));
    const char *line = "";
    while (*line != '=' && *line != '?') FF_TRY_ENGINE(ff_process_read(seat->process, &line));
    out->success = *line == '=';
    line += 1 + strspn(line + 1, " \t");
    snprintf(out->text, sizeof out->text, "%s", line);
    const bool lists_commands = strcmp(command, "list_commands") == 0;
    do {
        if (lists_commands) note_command(&seat->gtp, line);
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
    } while (*line);
    return FF_NO_FAULT;
}

/* Sends a command that has to succeed. */
static ff_fault demand(ff_seat *seat, const char *command, reply *out) {
    FF_TRY_ENGINE(ask(seat, command, out));
    if (out->success) return FF_NO_FAULT;
    return ff_process_fail(seat->process, FF_FAULT_PROTOCOL, "refused '%.100s': %s", command,
                           out->text);
}

static ff_fault command(ff_seat *seat, const char *line) {
    return demand(seat, line, &(reply){0});
}

__attribute__((format(printf, 2, 3))) static ff_fault commandf(ff_seat *seat, const char *format,
                                                               ...) {
    char line[COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return command(seat, line);
}

static const char *unmet_limit(const ff_gtp_state *engine, const ff_budget *budget) {
    if (!ff_budget_is_timed(budget)) return NULL;
    if (!engine->has_time_settings && (budget->movetime > 0 || !engine->has_time_left))
        return "has no clock commands, and plays at the level in its command";
    if (budget->movetime != ceil(budget->movetime))
        return "is told its movetime rounded up, since GTP counts whole seconds";
    if (budget->clock > 0 && budget->clock < 1) return "cannot be told a clock below a second";
    if (budget->increment > 0 && !engine->has_time_left) return "cannot be told the increment";
    return NULL;
}

static ff_fault greet(ff_seat *seat) {
    ff_gtp_state *engine = &seat->gtp;
    reply answer = {0};
    FF_TRY_ENGINE(ask(seat, "list_commands", &answer));
    if (engine->has_name) FF_TRY_ENGINE(ask(seat, "name", &answer));
    engine->is_edax = engine->has_name && strncmp(answer.text, "Edax", strlen("Edax")) == 0;
    /* On time_left, Edax would drop its level for 60. Without it, it keeps its own clock. */
    if (engine->is_edax) engine->has_time_left = false;
    seat->unmet_limit = unmet_limit(engine, &seat->player->budget);
    return FF_NO_FAULT;
}

/* GTP counts whole seconds, and has a movetime only as overtime of one move a period. */
static ff_fault set_time(ff_seat *seat) {
    const ff_budget *budget = &seat->player->budget;
    if (!seat->gtp.has_time_settings || !ff_budget_is_timed(budget)) return FF_NO_FAULT;
    if (budget->clock > 0) {
        /* Only an engine that is corrected before each move may be promised too much. */
        const double seconds =
            seat->gtp.has_time_left ? ceil(budget->clock) : fmax(floor(budget->clock), 1);
        return commandf(seat, "time_settings %.0f 0 0", seconds);
    }
    const double period = ceil(budget->movetime);
    const double main_time = seat->gtp.is_edax ? period : 0; /* where Edax looks for the period */
    return commandf(seat, "time_settings %.0f %.0f 1", main_time, period);
}

static ff_fault send_moves(ff_seat *seat, const ff_game *game) {
    for (; seat->told < game->count; seat->told++)
        if (game->moves[seat->told] != FF_PASS)
            FF_TRY_ENGINE(commandf(seat, "play %s %s", colours[seat->told % 2],
                                   ff_move_name(game->moves[seat->told])));
    return FF_NO_FAULT;
}

static ff_fault begin(ff_seat *seat, const ff_played_game *record) {
    if (seat->gtp.has_set_game) FF_TRY_ENGINE(command(seat, "set_game Othello"));
    FF_TRY_ENGINE(command(seat, "boardsize 8"));
    /* Edax winds its clock when the board is cleared, and others when they are told the time. */
    if (seat->gtp.is_edax) FF_TRY_ENGINE(set_time(seat));
    FF_TRY_ENGINE(command(seat, "clear_board"));
    if (!seat->gtp.is_edax) FF_TRY_ENGINE(set_time(seat));
    seat->told = 0;
    return send_moves(seat, &record->game);
}

static ff_fault choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    const char *colour = colours[record->game.colour];
    ff_process_allow(seat->process, seat->timeout);
    FF_TRY_ENGINE(send_moves(seat, &record->game));
    if (seat->gtp.has_time_left && seat->player->budget.clock > 0)
        FF_TRY_ENGINE(commandf(seat, "time_left %s %.0f 0", colour, floor(turn->left)));
    char genmove[COMMAND_SIZE];
    snprintf(genmove, sizeof genmove, "genmove %s", colour);
    ff_process_allow(seat->process, turn->allowed);
    const double began = ff_running_time();
    reply answer = {0};
    FF_TRY_ENGINE(demand(seat, genmove, &answer));
    turn->seconds = ff_running_time() - began;
    seat->told++; /* genmove plays the move too */
    return ff_seat_read_move(seat, answer.text, turn);
}

const ff_driver ff_gtp_driver = {.greet = greet,
                                 .command = command,
                                 .set_option = "set_option",
                                 .begin = begin,
                                 .choose = choose};
