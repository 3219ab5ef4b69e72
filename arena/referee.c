#include "arena/referee.h"
#include "base/clock.h"
#include "base/random.h"
#include "core/notation.h"
#include <math.h>
#include <stdio.h>

/* Seconds that are forgiven, since pipes and a busy system delay any player. */
#define CLOCK_GRACE 0.1
#define MOVETIME_GRACE 1.0

static bool is_stopped(const ff_referee *referee) {
    return referee->stop && atomic_load(referee->stop);
}

static void play_legal(ff_game *game, int move) {
    ff_error_free(ff_game_play(game, move));
}

/* `detail` is NULL where the program's own account stands. */
static void forfeit(ff_played_game *record, ff_seat *seat, ff_colour colour, ff_fault fault,
                    const char *detail) {
    ff_game_result *result = &record->result;
    result->fault = fault;
    result->margin = colour == FF_BLACK ? -64 : 64;
    snprintf(result->detail, sizeof result->detail, "%s", detail ? detail : seat->process->detail);
    if (seat->process && fault != FF_FAULT_RESIGN) ff_process_close(seat->process, 0);
}

static double time_allowed(const ff_seat *seat, double left) {
    const ff_limits *limits = &seat->player->limits;
    if (limits->clock > 0) return left + CLOCK_GRACE;
    if (limits->movetime == 0) return seat->timeout;
    const bool whole_seconds = seat->player->kind == FF_PLAYER_GTP;
    return 2 * (whole_seconds ? ceil(limits->movetime) : limits->movetime) + MOVETIME_GRACE;
}

/* Asks for a move and plays it, or else records a forfeit. */
static void take_turn(ff_seat *seat, ff_played_game *record, double *left) {
    ff_game *game = &record->game;
    const ff_limits *limits = &seat->player->limits;
    ff_turn turn = {.left = *left, .allowed = time_allowed(seat, *left)};
    const ff_fault fault = ff_seat_choose(seat, record, &turn);
    char detail[FF_DETAIL_SIZE];
    if (limits->clock > 0 && (fault == FF_FAULT_HANG || turn.seconds > turn.allowed)) {
        snprintf(detail, sizeof detail, "overran the %.3g seconds left on its clock", *left);
        forfeit(record, seat, game->colour, FF_FAULT_TIME, detail);
    } else if (fault) {
        forfeit(record, seat, game->colour, fault, NULL);
    } else if (!ff_board_is_legal(game->board, turn.move)) {
        char board[FF_BOARD_TEXT];
        snprintf(detail, sizeof detail, "played the illegal move %s in %s", ff_move_name(turn.move),
                 ff_board_format(game->board, game->colour, board));
        forfeit(record, seat, game->colour, FF_FAULT_ILLEGAL, detail);
    } else {
        ff_effort *effort = &record->result.effort[game->colour];
        effort->moves++;
        effort->nodes += turn.nodes;
        effort->seconds += turn.seconds;
        *left = fmax(*left - turn.seconds, 0) + limits->increment;
        record->scores[game->count] = turn.score;
        /* Without times, the record of a game at fixed depth is the same on every run. */
        if (ff_limits_timed(limits)) record->seconds[game->count] = (float)turn.seconds;
        play_legal(game, turn.move);
    }
}

/* Returns Black's margin after perfect play. A solve of many empties can be stopped. */
static int adjudicate(const ff_referee *referee, ff_game *game) {
    const ff_search_limits exactly = {
        .depth = FF_MAX_DEPTH, .exact_empties = 64, .stop = referee->stop};
    ff_search_clear(referee->solver);
    while (!ff_board_is_over(game->board) && !is_stopped(referee)) {
        ff_search_result best = {0};
        if (ff_board_empties(game->board) > 18)
            best = ff_search_run(referee->solver, game->board, &exactly);
        else
            best.score = FF_DISC * ff_search_solve(referee->solver, game->board, &best.move);
        if (!referee->play_out) return (game->colour == FF_BLACK ? 1 : -1) * best.score / FF_DISC;
        play_legal(game, ff_board_moves(game->board) ? best.move : FF_PASS);
    }
    return ff_game_black_margin(game);
}

static uint64_t hash_of(const ff_game *game) {
    uint64_t hash = ff_board_hash(game->start);
    for (int i = 0; i < game->count; i++) hash = ff_mix(hash + game->moves[i] + 1);
    return hash;
}

bool ff_referee_play(const ff_referee *referee, ff_seat *const seats[2], const ff_game *opening,
                     ff_played_game *record) {
    *record = (ff_played_game){.players = {seats[FF_BLACK]->player, seats[FF_WHITE]->player},
                               .game = *opening,
                               .opening_count = opening->count};
    for (int i = 0; i < FF_MAX_PLIES; i++) record->scores[i] = record->seconds[i] = NAN;
    ff_game *game = &record->game;
    ff_game_result *result = &record->result;
    double left[2] = {0};
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE && !result->fault; colour++) {
        left[colour] = seats[colour]->player->limits.clock;
        const ff_fault fault = ff_seat_begin(seats[colour], record);
        if (fault) forfeit(record, seats[colour], colour, fault, NULL);
    }
    while (!result->fault && ff_board_empties(game->board) > referee->adjudicate &&
           !is_stopped(referee)) {
        if (ff_board_moves(game->board))
            take_turn(seats[game->colour], record, &left[game->colour]);
        else if (ff_board_is_over(game->board))
            break;
        else
            play_legal(game, FF_PASS);
    }
    result->hash = hash_of(game);
    if (!result->fault && ff_board_is_over(game->board)) {
        result->margin = ff_game_black_margin(game);
    } else if (!result->fault && !is_stopped(referee)) {
        const double began = ff_now();
        result->margin = adjudicate(referee, game);
        result->adjudication_seconds = ff_now() - began;
    }
    return !is_stopped(referee);
}
