/* Driving an engine over the NBoard protocol. */
#include "arena/drivers/seat.h"
#include "base/clock.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNLIMITED_DEPTH = 60 };

/* Waits until the engine has dealt with all that it was sent. */
static ff_fault synchronise(ff_seat *seat) {
    char pong[32];
    snprintf(pong, sizeof pong, "pong %u", ++seat->pings);
    FF_TRY_ENGINE(ff_process_send(seat->process, "ping %u", seat->pings));
    for (const char *line = ""; strcmp(line, pong) != 0;)
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
    return FF_NO_FAULT;
}

static ff_fault greet(ff_seat *seat) {
    const int depth = seat->player->limits.depth;
    FF_TRY_ENGINE(ff_process_send(seat->process, "nboard 2"));
    return ff_process_send(seat->process, "set depth %d",
                           depth && depth < UNLIMITED_DEPTH ? depth : UNLIMITED_DEPTH);
}

/* The protocol has no clock command: an engine works its clock out from the game's, which is in
 * whole seconds, and from the moves' times. So the time left is rounded up and the surplus charged
 * to the moves, while the increment, which an engine spends in advance, is rounded down and the
 * rest taken off the moves. A movetime is a clock that every move leaves as it found it. */
static double stated_increment(const ff_limits *limits) {
    return floor(limits->increment) + ceil(limits->movetime);
}

/* Few engines know the Reversi start, so an opening's placing moves are sent as a board. */
static int hidden_plies(const ff_played_game *record) {
    if (!ff_board_is_placing(record->game.start)) return 0;
    const int placing = ff_board_empties(record->game.start) - 60;
    return placing < record->opening_count ? placing : record->opening_count;
}

/* The time to give for the next ply told, which took `cost` off its player's real clock. */
static float charge(ff_seat *seat, const ff_game *game, double cost) {
    const ff_limits *limits = &seat->player->limits;
    if (!ff_limits_timed(limits)) return NAN;
    double *surplus = &seat->clock_surplus[(game->start_colour + seat->told) % 2];
    *surplus += stated_increment(limits) + cost;
    const double seconds = fmax(*surplus, 0);
    *surplus -= seconds;
    return (float)seconds;
}

static ff_fault set_game(ff_seat *seat, const ff_played_game *record, double left) {
    const ff_limits clock = {.clock = ceil(left),
                             .increment = stated_increment(&seat->player->limits)};
    seat->clock_surplus[FF_BLACK] = seat->clock_surplus[FF_WHITE] = clock.clock - left;
    const ff_game start = ff_game_prefix(&record->game, hidden_plies(record));
    ff_played_game view = {.game = ff_game_from(start.board, start.colour)};
    for (seat->told = start.count; seat->told < record->game.count; seat->told++) {
        view.seconds[view.game.count] = charge(seat, &record->game, 0);
        ff_error_free(ff_game_play(&view.game, record->game.moves[seat->told]));
    }
    char ggf[FF_GGF_SIZE];
    return ff_process_send(seat->process, "set game %s", ff_record_ggf(&view, &clock, ggf));
}

static ff_fault begin(ff_seat *seat, const ff_played_game *record) {
    const ff_limits *limits = &seat->player->limits;
    FF_TRY_ENGINE(set_game(seat, record, limits->clock + limits->movetime));
    return synchronise(seat);
}

/* A move's time cannot be negative, so an engine that has saved up a second is set up anew. */
static ff_fault catch_up(ff_seat *seat, const ff_played_game *record, double left) {
    const ff_limits *limits = &seat->player->limits;
    for (char ply[FF_PLY_TEXT]; seat->told < record->game.count; seat->told++) {
        const float seconds = record->seconds[seat->told];
        const double cost = limits->clock > 0 && !isnan(seconds) ? seconds - limits->increment : 0;
        ff_ply_text(record->game.moves[seat->told], NAN, charge(seat, &record->game, cost), ply);
        FF_TRY_ENGINE(ff_process_send(seat->process, "move %s", ply));
    }
    if (seat->clock_surplus[record->game.colour] <= -1) FF_TRY_ENGINE(set_game(seat, record, left));
    return synchronise(seat);
}

/* "D6/0.25/0.01", "D6//0.01", "D6" or, from Edax, "d6 0.25 0.0". */
static ff_fault read_answer(ff_seat *seat, const char *answer, ff_turn *turn) {
    answer += strspn(answer, " \t");
    FF_TRY_ENGINE(ff_seat_read_move(seat, answer, turn));
    const char *field = answer + strcspn(answer, "/ ");
    if (!*field) return FF_NO_FAULT;
    char *end = NULL;
    const double score = strtod(field + 1, &end);
    if (end > field + 1 && fabs(score) < 1000) turn->score = (float)score;
    return FF_NO_FAULT;
}

static ff_fault choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    ff_process_allow(seat->process, seat->timeout);
    FF_TRY_ENGINE(catch_up(seat, record, turn->left));
    ff_process_allow(seat->process, turn->allowed);
    const double began = ff_now();
    FF_TRY_ENGINE(ff_process_send(seat->process, "go"));
    const char *line = "";
    while (strncmp(line, "===", 3) != 0) {
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
        const double nodes = strncmp(line, "nodestats ", 10) == 0 ? strtod(line + 10, NULL) : 0;
        if (nodes > 0 && nodes < 1e13) turn->nodes = (int64_t)nodes;
    }
    turn->seconds = ff_now() - began;
    return read_answer(seat, line + 3, turn);
}

const ff_driver ff_nboard_driver = {.greet = greet, .begin = begin, .choose = choose};
