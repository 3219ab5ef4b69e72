/* Driving an engine over the NBoard protocol. */
#include "arena/seat.h"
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

/* The record as this engine is to see it. The protocol has no clock command: engines work the
 * clock out from the moves' times, so under a movetime each move is said to have used all of it. */
static ff_record engine_view(const ff_seat *seat, const ff_record *record) {
    ff_record view = *record;
    const ff_limits *limits = &seat->player->limits;
    for (int i = 0; i < view.game.count; i++)
        if (i < view.opening_count || isnan(view.seconds[i]) || limits->movetime > 0)
            view.seconds[i] =
                ff_limits_timed(limits) ? (float)(limits->movetime + limits->increment) : NAN;
    return view;
}

static ff_fault begin(ff_seat *seat, const ff_record *record) {
    ff_record view = engine_view(seat, record);
    /* Few engines know the Reversi start, so the game begins once the centre is filled. */
    ff_game *game = &view.game;
    while (game->count && ff_board_is_placing(game->start)) {
        game->start = ff_board_play(game->start, game->moves[0]);
        game->start_colour = game->start_colour == FF_BLACK ? FF_WHITE : FF_BLACK;
        memmove(game->moves, game->moves + 1, (size_t)--game->count);
    }
    char ggf[FF_GGF_SIZE];
    ff_record_ggf(&view, &seat->player->limits, ggf);
    FF_TRY_ENGINE(ff_process_send(seat->process, "set game %s", ggf));
    seat->told = record->game.count;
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

static ff_fault choose(ff_seat *seat, const ff_record *record, ff_turn *turn) {
    const ff_record view = engine_view(seat, record);
    ff_process_allow(seat->process, seat->timeout);
    for (char ply[FF_PLY_TEXT]; seat->told < view.game.count; seat->told++) {
        ff_ply_text(view.game.moves[seat->told], NAN, view.seconds[seat->told], ply);
        FF_TRY_ENGINE(ff_process_send(seat->process, "move %s", ply));
    }
    FF_TRY_ENGINE(synchronise(seat));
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
