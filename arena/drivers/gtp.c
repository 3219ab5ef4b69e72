/* Driving an engine over GTP, in the subset that all known engines accept: no ids, colours in lower
 * case, and no passes. */
#include "arena/drivers/seat.h"
#include "base/clock.h"
#include "core/notation.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const colours[] = {"black", "white"};

typedef struct {
    bool success;
    char text[128]; /* the start of its first line */
} reply;

/* The only reply with many lines is the list of commands. */
static void note_command(ff_seat *seat, const char *name) {
    seat->has_set_game |= strcmp(name, "set_game") == 0;
    seat->has_time_settings |= strcmp(name, "time_settings") == 0;
    seat->has_time_left |= strcmp(name, "time_left") == 0;
}

static ff_fault ask(ff_seat *seat, const char *command, reply *out) {
    FF_TRY_ENGINE(ff_process_send(seat->process, "%s", command));
    const char *line = "";
    while (*line != '=' && *line != '?') FF_TRY_ENGINE(ff_process_read(seat->process, &line));
    out->success = *line == '=';
    line += 1 + strspn(line + 1, " \t");
    snprintf(out->text, sizeof out->text, "%s", line);
    do {
        note_command(seat, line);
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
    } while (*line);
    return FF_NO_FAULT;
}

/* Sends a command that has to succeed. */
__attribute__((format(printf, 3, 4))) static ff_fault demand(ff_seat *seat, reply *out,
                                                             const char *format, ...) {
    char command[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    FF_TRY_ENGINE(ask(seat, command, out));
    if (out->success) return FF_NO_FAULT;
    return ff_process_fail(seat->process, FF_FAULT_PROTOCOL, "refused '%s': %s", command,
                           out->text);
}

static ff_fault greet(ff_seat *seat) {
    return ask(seat, "list_commands", &(reply){0});
}

/* GTP counts whole seconds. */
static ff_fault set_time(ff_seat *seat) {
    const ff_limits *limits = &seat->player->limits;
    if (!seat->has_time_settings || !ff_limits_timed(limits)) return FF_NO_FAULT;
    return demand(seat, &(reply){0}, "time_settings %.0f %.0f %d", ceil(limits->clock),
                  ceil(limits->movetime), limits->movetime > 0);
}

static ff_fault send_moves(ff_seat *seat, const ff_game *game) {
    for (; seat->told < game->count; seat->told++)
        if (game->moves[seat->told] != FF_PASS)
            FF_TRY_ENGINE(demand(seat, &(reply){0}, "play %s %s", colours[seat->told % 2],
                                 ff_move_name(game->moves[seat->told])));
    return FF_NO_FAULT;
}

static ff_fault begin(ff_seat *seat, const ff_played_game *record) {
    reply answer = {0};
    if (seat->has_set_game) FF_TRY_ENGINE(demand(seat, &answer, "set_game Othello"));
    FF_TRY_ENGINE(demand(seat, &answer, "boardsize 8"));
    FF_TRY_ENGINE(demand(seat, &answer, "clear_board"));
    FF_TRY_ENGINE(set_time(seat));
    seat->told = 0;
    return send_moves(seat, &record->game);
}

static ff_fault choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    const char *colour = colours[record->game.colour];
    reply answer = {0};
    ff_process_allow(seat->process, seat->timeout);
    FF_TRY_ENGINE(send_moves(seat, &record->game));
    if (seat->has_time_left && seat->player->limits.clock > 0)
        FF_TRY_ENGINE(demand(seat, &answer, "time_left %s %.0f 0", colour, floor(turn->left)));
    ff_process_allow(seat->process, turn->allowed);
    const double began = ff_now();
    FF_TRY_ENGINE(demand(seat, &answer, "genmove %s", colour));
    turn->seconds = ff_now() - began;
    seat->told++; /* genmove plays the move too */
    return ff_seat_read_move(seat, answer.text, turn);
}

const ff_driver ff_gtp_driver = {.greet = greet, .begin = begin, .choose = choose};
