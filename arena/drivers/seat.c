#include "arena/drivers/seat.h"
#include "base/clock.h"
#include "core/notation.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define SECONDS_TO_QUIT 0.5

static ff_fault begin_search(ff_seat *seat, const ff_played_game *record) {
    (void)record;
    ff_search_clear(seat->search);
    return FF_NO_FAULT;
}

static ff_fault choose_by_search(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    const ff_player *player = seat->player;
    const ff_limits *given = &player->limits;
    const ff_board board = record->game.board;
    ff_search_limits limits = {.depth = given->depth ? given->depth : FF_MAX_DEPTH,
                               .exact_empties = player->exact,
                               .nodes = given->nodes,
                               .seconds = given->movetime,
                               .selective = player->probcut,
                               .stop = seat->stop};
    if (given->clock > 0)
        limits.seconds = fmax(
            1e-6, ff_search_time_for_move(turn->left, given->increment, ff_board_empties(board)));
    const double began = ff_now();
    const ff_search_result found = ff_search_run(seat->search, board, &limits);
    turn->seconds = ff_now() - began;
    turn->move = found.move;
    turn->score = (float)found.score / FF_DISC;
    turn->nodes = (int64_t)found.nodes;
    return FF_NO_FAULT;
}

static const ff_driver search_driver = {.begin = begin_search, .choose = choose_by_search};
static const ff_driver *const drivers[] = {[FF_PLAYER_WEIGHTS] = &search_driver,
                                           [FF_PLAYER_NBOARD] = &ff_nboard_driver,
                                           [FF_PLAYER_GTP] = &ff_gtp_driver};

/* A table that suits the work of one move: a larger one would only miss the cache. */
static int hash_bits(const ff_player *player) {
    const ff_limits *limits = &player->limits;
    double nodes = INFINITY;
    if (limits->depth) nodes = fmax(pow(3, limits->depth + 2), pow(2, player->exact));
    if (limits->nodes) nodes = fmin(nodes, (double)limits->nodes);
    if (ff_limits_timed(limits))
        nodes = fmin(nodes, 1e7 * (limits->movetime + limits->clock / 20 + limits->increment));
    return (int)fmin(fmax(log2(nodes), 14), 22);
}

ff_error *ff_seat_open(ff_seat *seat, const ff_player *player, double timeout,
                       const atomic_bool *stop) {
    *seat = (ff_seat){.player = player, .stop = stop, .timeout = timeout};
    if (player->kind == FF_PLAYER_WEIGHTS)
        return ff_search_new(player->weights, hash_bits(player), 1, &seat->search);
    seat->process = calloc(1, sizeof *seat->process);
    if (!seat->process) return FF_NO_MEMORY();
    seat->process->stop = stop;
    return NULL;
}

void ff_seat_close(ff_seat *seat) {
    if (seat->search) ff_search_free(seat->search);
    if (seat->process && seat->process->pid) {
        ff_process_allow(seat->process, SECONDS_TO_QUIT);
        ff_process_send(seat->process, "quit");
        ff_process_close(seat->process, SECONDS_TO_QUIT);
    }
    free(seat->process);
    *seat = (ff_seat){0};
}

ff_fault ff_seat_begin(ff_seat *seat, const ff_played_game *record) {
    const ff_driver *driver = drivers[seat->player->kind];
    ff_process *process = seat->process;
    if (process) ff_process_allow(process, seat->timeout);
    if (process && !process->pid) {
        FF_TRY_ENGINE(ff_process_start(process, seat->player->words, seat->player->folder));
        FF_TRY_ENGINE(driver->greet(seat));
    }
    return driver->begin(seat, record);
}

ff_fault ff_seat_choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    turn->score = NAN;
    return drivers[seat->player->kind]->choose(seat, record, turn);
}

ff_fault ff_seat_read_move(ff_seat *seat, const char *answer, ff_turn *turn) {
    const char *rest = ff_move_scan(answer, &turn->move);
    if (rest && !isalnum((unsigned char)*rest)) return FF_NO_FAULT;
    if (strcasecmp(answer, "resign") == 0)
        return ff_process_fail(seat->process, FF_FAULT_RESIGN, "resigned");
    return ff_process_fail(seat->process, FF_FAULT_ILLEGAL, "answered '%.40s', which is no move",
                           answer);
}
