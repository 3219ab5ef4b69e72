#include "arena/try_out.h"
#include "arena/drivers/program.h"
#include "arena/drivers/seat.h"
#include <math.h>

bool ff_player_can_set_up(const ff_player *player, const ff_game *game) {
    return player->kind != FF_PLAYER_GTP ||
           (ff_board_equal(game->start, FF_START) && game->start_colour == FF_BLACK);
}

/* A limit that was meant for all, and holds for some, gives a wrong result. */
static ff_error *check_limits(const ff_seat *seat, const ff_progress *progress) {
    const ff_player *player = seat->player;
    if (!seat->unmet_limit) return NULL;
    if (player->has_common_limits)
        return FF_USAGE("%s %s, " FF_OWN_LIMITS_REMEDY, player->name, seat->unmet_limit);
    ff_progress_notef(progress, "warning: %s %s", player->name, seat->unmet_limit);
    return NULL;
}

static ff_error *ask_for_move(ff_seat *seat, const ff_game *opening, const ff_progress *progress,
                              ff_turn *turn) {
    const ff_player *player = seat->player;
    ff_played_game record;
    ff_record_begin(&record, opening);
    if (!ff_board_moves(opening->board)) FF_TRY(ff_game_play(&record.game, FF_PASS));
    /* A slow answer is only worth a warning, since the first may have files to load. */
    const double limit = ff_seat_time_allowed(seat, player->budget.clock);
    *turn = (ff_turn){.left = player->budget.clock, .allowed = fmax(limit, seat->timeout)};
    ff_fault fault = ff_seat_begin(seat, &record);
    if (!fault) FF_TRY(check_limits(seat, progress));
    if (!fault) fault = ff_seat_choose(seat, &record, turn);
    if (ff_progress_stopped(progress)) return FF_STOPPED();
    if (ff_fault_is_failure(fault)) {
        ff_process_close(seat->process, 0);
        return FF_FAIL("%s failed when it was started and asked for a move (%s): %s; check its "
                       "command, protocol and dir=, or see what it says with log=FILE",
                       player->name, ff_fault_name(fault), seat->process->detail);
    }
    if (turn->seconds > limit)
        ff_progress_notef(progress,
                          "warning: %s took %.3g s for a trial move, which would have lost a game; "
                          "it seems to ignore its time limit",
                          player->name, turn->seconds);
    return NULL;
}

ff_error *ff_player_try_out(ff_player *player, const ff_game *opening, double timeout,
                            const ff_progress *progress, bool *gives_scores) {
    const ff_program_files before = ff_program_files_of(player);
    ff_seat seat;
    ff_turn turn = {0};
    ff_error *error = ff_seat_open(&seat, player, timeout, progress ? progress->stop : NULL);
    seat.warnings = progress;
    if (!error) error = ask_for_move(&seat, opening, progress, &turn);
    ff_seat_close(&seat);
    if (error) return error;
    const ff_program_files after = ff_program_files_of(player);
    player->program.hash = ff_program_hash(&before, &after);
    if (gives_scores) *gives_scores = turn.gives_scores;
    return NULL;
}

ff_error *ff_players_try_out(ff_player *players, int count, const ff_openings *openings,
                             double timeout, const ff_progress *progress) {
    for (ff_player *player = players; player < players + count; player++) {
        if (player->kind == FF_PLAYER_WEIGHTS || player->gone) continue;
        for (size_t i = 0; i < openings->count; i++)
            if (!ff_player_can_set_up(player, &openings->games[i]))
                return FF_USAGE("%s speaks GTP, which cannot set up a board; use openings that are "
                                "moves from the standard start",
                                player->name);
        FF_TRY(ff_player_try_out(player, &openings->games[0], timeout, progress, NULL));
    }
    return NULL;
}
