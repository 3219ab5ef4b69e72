#include "arena/referee.h"
#include "arena/running_time.h"
#include "base/random.h"
#include <math.h>

enum {
    FORFEIT_MARGIN = 64,
    SMALL_SOLVE_EMPTIES = 14, /* up to here, a bit of hash table for each empty will do */
    LEAST_HASH_BITS = 10,
    LARGE_HASH_BITS = 20,
    UNSTOPPABLE_EMPTIES = 18 /* up to here, a solve is over before anybody would stop it */
};

ff_error *ff_referee_open(ff_referee *referee, int adjudicate, bool plays_out,
                          const atomic_bool *stop) {
    *referee = (ff_referee){.adjudicate = adjudicate, .plays_out = plays_out, .stop = stop};
    const int hash_bits =
        adjudicate > SMALL_SOLVE_EMPTIES ? LARGE_HASH_BITS : (int)fmax(adjudicate, LEAST_HASH_BITS);
    return ff_search_new(NULL, hash_bits, 1, &referee->solver);
}

void ff_referee_close(ff_referee *referee) {
    ff_search_free(referee->solver);
    referee->solver = NULL;
}

static bool is_stopped(const ff_referee *referee) {
    return referee->stop && atomic_load(referee->stop);
}

static void play_legal(ff_game *game, int move) {
    ff_error_free(ff_game_play(game, move));
}

static void forfeit(ff_game_result *result, ff_seat *seat, ff_colour colour, ff_fault fault,
                    const char *detail) {
    result->fault = fault;
    result->margin = colour == FF_BLACK ? -FORFEIT_MARGIN : FORFEIT_MARGIN;
    snprintf(result->detail, sizeof result->detail, "%s", detail);
    if (seat->process && ff_fault_is_failure(fault)) ff_process_close(seat->process, 0);
}

/* A movetime is enforced on a move that was made only if the user has set a margin. */
static bool lost_on_time(const ff_seat *seat, const ff_turn *turn, ff_fault fault) {
    const ff_budget *budget = &seat->player->budget;
    const bool strict = budget->clock > 0 || (budget->movetime > 0 && !isnan(seat->time_margin));
    return strict && (fault == FF_FAULT_HANG || turn->seconds > turn->allowed);
}

/* Asks for a move and plays it, or else records a forfeit. */
static void take_turn(ff_seat *seat, ff_played_game *record, ff_random *random, double *left) {
    ff_game *game = &record->game;
    const ff_budget *budget = &seat->player->budget;
    ff_turn turn = {.left = *left, .allowed = ff_seat_time_allowed(seat, *left), .random = random};
    const ff_fault fault = ff_seat_choose(seat, record, &turn);
    if (lost_on_time(seat, &turn, fault)) {
        char detail[FF_DETAIL_SIZE];
        snprintf(detail, sizeof detail, "overran the %.3g seconds %s",
                 budget->clock > 0 ? *left : budget->movetime,
                 budget->clock > 0 ? "left on its clock" : "for its move");
        forfeit(&record->result, seat, game->colour, FF_FAULT_TIME, detail);
        return;
    }
    if (fault) {
        forfeit(&record->result, seat, game->colour, fault, seat->process->detail);
        return;
    }
    const ff_effort effort = {
        .moves = 1, .nodes = turn.nodes, .seconds = turn.seconds, .longest_seconds = turn.seconds};
    ff_effort_add(&record->result.effort[game->colour], &effort);
    *left = fmax(*left - turn.seconds, 0) + budget->increment;
    record->scores[game->count] = turn.score;
    /* Without times, the record of a game at fixed depth is the same on every run. */
    if (ff_budget_is_timed(budget)) record->seconds[game->count] = (float)turn.seconds;
    play_legal(game, turn.move);
}

/* The mover's margin in discs after perfect play. */
static int solve(const ff_referee *referee, ff_board board, int *move) {
    if (ff_board_empties(board) <= UNSTOPPABLE_EMPTIES)
        return ff_search_solve(referee->solver, board, move);
    const ff_search_limits exactly = {
        .depth = FF_MAX_DEPTH, .exact_empties = FF_SQUARES, .stop = referee->stop};
    const ff_search_result best = ff_search_run(referee->solver, board, &exactly);
    *move = best.move;
    return best.score / FF_DISC;
}

/* Returns Black's margin after perfect play. */
static int adjudicate(const ff_referee *referee, ff_game *game) {
    ff_search_clear(referee->solver);
    while (!ff_board_is_over(game->board) && !is_stopped(referee)) {
        int move = FF_PASS;
        const int margin = solve(referee, game->board, &move);
        if (!referee->plays_out) return game->colour == FF_BLACK ? margin : -margin;
        play_legal(game, ff_board_moves(game->board) ? move : FF_PASS);
    }
    return ff_game_black_margin(game);
}

/* A game's mirror images tell nothing that it does not, so they all have one hash. */
static uint64_t hash_of(const ff_game *game) {
    ff_board board = game->start;
    uint64_t hash = ff_board_hash(ff_board_canonical(board));
    for (int i = 0; i < game->count; i++) {
        board = ff_board_play(board, game->moves[i]);
        hash = ff_mix(hash + ff_board_hash(ff_board_canonical(board)));
    }
    return hash;
}

void ff_referee_play(const ff_referee *referee, ff_seat *const seats[2], const ff_game *opening,
                     ff_random *random, ff_played_game *record) {
    ff_record_begin(record, opening);
    if (is_stopped(referee)) return;
    ff_game *game = &record->game;
    ff_game_result *result = &record->result;
    double left[2] = {0};
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE && !result->fault; colour++) {
        ff_seat *seat = seats[colour];
        left[colour] = seat->player->budget.clock;
        const ff_fault fault = ff_seat_begin(seat, record);
        if (fault) forfeit(result, seat, colour, fault, seat->process->detail);
    }
    while (!result->fault && ff_board_empties(game->board) > referee->adjudicate &&
           !is_stopped(referee)) {
        if (ff_board_moves(game->board))
            take_turn(seats[game->colour], record, random, &left[game->colour]);
        else if (ff_board_is_over(game->board))
            break;
        else
            play_legal(game, FF_PASS);
    }
    result->hash = hash_of(game);
    if (result->fault) return;
    if (ff_board_is_over(game->board)) {
        result->margin = ff_game_black_margin(game);
        return;
    }
    const double began = ff_running_time();
    result->margin = adjudicate(referee, game);
    result->adjudication_seconds = ff_running_time() - began;
}
