#include "arena/drivers/seat.h"
#include "arena/drivers/program.h"
#include "arena/running_time.h"
#include "base/memory.h"
#include "core/notation.h"
#include <ctype.h>
#include <math.h>
#include <strings.h>

#define SECONDS_TO_QUIT 0.5
/* Seconds that are forgiven, since pipes and a busy system delay any player. */
#define CLOCK_GRACE 0.1
#define MOVETIME_GRACE 1.0
#define MOVETIMES_ALLOWED 2

static const ff_driver *const drivers[] = {
    [FF_PLAYER_NBOARD] = &ff_nboard_driver, [FF_PLAYER_GTP] = &ff_gtp_driver};

ff_error *ff_seat_open(ff_seat *seat, const ff_player *player, double timeout,
                       const atomic_bool *stop) {
    *seat = (ff_seat){.player = player, .stop = stop, .timeout = timeout, .time_margin = NAN};
    if (player->kind == FF_PLAYER_WEIGHTS) {
        const ff_search_parameters parameters = ff_player_parameters(player);
        const ff_search_player_settings settings = {.budget = player->budget,
                                                    .exact_empties = player->exact,
                                                    .selective = player->probcut,
                                                    .parameters = &parameters};
        return ff_search_player_open(&seat->searcher, player->weights, &settings);
    }
    seat->process = calloc(1, sizeof *seat->process);
    if (!seat->process) return FF_NO_MEMORY();
    seat->process->stop = stop;
    seat->process->log = player->program.log;
    seat->process->name = player->name;
    return NULL;
}

static void quit(ff_process *process) {
    if (!process->pid) return;
    ff_process_allow(process, SECONDS_TO_QUIT);
    ff_process_send(process, "quit");
    ff_process_close(process, SECONDS_TO_QUIT);
}

void ff_seat_close(ff_seat *seat) {
    ff_search_player_close(&seat->searcher);
    if (seat->process) quit(seat->process);
    free(seat->process);
    *seat = (ff_seat){0};
}

void ff_seat_reload_options(ff_seat *seat) {
    const ff_player *player = seat->player;
    if (!seat->process) {
        const ff_search_parameters parameters = ff_player_parameters(player);
        ff_search_set_parameters(seat->searcher.search, &parameters);
        return;
    }
    seat->configured = false;
    for (int i = 0; i < player->option_count; i++)
        if (ff_text_takes_option(player->source, &player->options[i])) quit(seat->process);
}

static ff_fault no_memory(ff_seat *seat) {
    return ff_process_fail(seat->process, FF_FAULT_MISSING, "out of memory");
}

static ff_fault start_program(ff_seat *seat) {
    const ff_player *player = seat->player;
    char *words[FF_MAX_WORDS + 1] = {0};
    bool filled = true;
    for (int i = 0; filled && player->program.words[i]; i++) {
        words[i] = ff_fill_options(player, player->program.words[i]);
        filled = words[i];
    }
    const ff_fault fault =
        filled ? ff_process_start(seat->process, words, player->folder) : no_memory(seat);
    for (int i = 0; words[i]; i++) free(words[i]);
    seat->configured = false;
    return fault;
}

/* Whether the user has said, with a {NAME}, how this option reaches the engine. */
static bool is_placed(const ff_player *player, const ff_player_option *option) {
    for (int i = 0; i < player->program.init_count; i++)
        if (ff_text_takes_option(player->program.init[i], option)) return true;
    return ff_text_takes_option(player->source, option);
}

static ff_fault configure(ff_seat *seat, const ff_driver *driver) {
    const ff_player *player = seat->player;
    for (int i = 0; i < player->program.init_count; i++) {
        FF_SCOPED char *line = FF_OWN(ff_fill_options(player, player->program.init[i]));
        FF_TRY_ENGINE(line ? driver->command(seat, line) : no_memory(seat));
    }
    for (int i = 0; i < player->option_count; i++) {
        const ff_player_option *option = &player->options[i];
        if (is_placed(player, option)) continue;
        char line[2 * sizeof *option];
        snprintf(line, sizeof line, "%s %s %s", driver->set_option, option->name, option->value);
        FF_TRY_ENGINE(driver->command(seat, line));
    }
    seat->configured = true;
    return FF_NO_FAULT;
}

ff_fault ff_seat_begin(ff_seat *seat, const ff_played_game *record) {
    if (!seat->process) {
        ff_search_player_forget(&seat->searcher);
        return FF_NO_FAULT;
    }
    const ff_driver *driver = drivers[seat->player->kind];
    ff_process_allow(seat->process, seat->timeout);
    if (!seat->process->pid) {
        FF_TRY_ENGINE(start_program(seat));
        FF_TRY_ENGINE(driver->greet(seat));
    }
    if (!seat->configured) FF_TRY_ENGINE(configure(seat, driver));
    return driver->begin(seat, record);
}

double ff_seat_time_allowed(const ff_seat *seat, double left) {
    const ff_budget *budget = &seat->player->budget;
    const bool usual = isnan(seat->time_margin);
    if (budget->clock > 0) return left + (usual ? CLOCK_GRACE : seat->time_margin);
    if (budget->movetime == 0) return seat->timeout;
    const bool whole_seconds = seat->player->kind == FF_PLAYER_GTP;
    const double told = whole_seconds ? ceil(budget->movetime) : budget->movetime;
    return usual ? MOVETIMES_ALLOWED * told + MOVETIME_GRACE : told + seat->time_margin;
}

static bool choose_from_book(const ff_player_book *book, ff_board board, ff_turn *turn) {
    ff_book_move found;
    if (!book->path || !ff_book_choose(&book->positions, board, (int)lround(book->loss * FF_DISC),
                                       turn->random, &found))
        return false;
    turn->move = found.move;
    turn->score = (float)found.score / FF_DISC;
    return true;
}

/* The search goes by the wall clock, so it ends early if the process is stopped meanwhile. It then
 * gets the rest of its time. */
static ff_search_result search_through_stops(ff_search *search, ff_board board,
                                             ff_search_limits limits) {
    const double deadline = ff_running_time() + limits.seconds;
    double stopped = ff_stopped_time();
    ff_search_result found = ff_search_run(search, board, &limits);
    while (ff_stopped_time() > stopped && !found.exact) {
        stopped = ff_stopped_time();
        const double left = deadline - ff_running_time();
        if (left <= 0) break;
        limits.aim_seconds *= left / limits.seconds;
        limits.seconds = left;
        const ff_search_result again = ff_search_run(search, board, &limits);
        if (again.depth > found.depth) found = again;
    }
    return found;
}

static void choose_by_search(ff_seat *seat, ff_board board, ff_turn *turn) {
    ff_game_clock clock = ff_budget_clock(&seat->player->budget);
    clock.left = turn->left;
    ff_search_limits limits = ff_search_player_limits(&seat->searcher, board, &clock);
    limits.stop = seat->stop;
    ff_search *search = seat->searcher.search;
    const double began = ff_running_time();
    const ff_search_result found = limits.seconds > 0 ? search_through_stops(search, board, limits)
                                                      : ff_search_run(search, board, &limits);
    turn->seconds = ff_running_time() - began;
    turn->move = found.move;
    turn->score = (float)found.score / FF_DISC;
    turn->nodes = (int64_t)found.nodes;
}

ff_fault ff_seat_choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    const ff_game *game = &record->game;
    if (!seat->process) {
        if (!choose_from_book(&seat->player->book, game->board, turn))
            choose_by_search(seat, game->board, turn);
        return FF_NO_FAULT;
    }
    turn->score = NAN;
    FF_TRY_ENGINE(drivers[seat->player->kind]->choose(seat, record, turn));
    if (ff_board_is_legal(game->board, turn->move)) return FF_NO_FAULT;
    char board[FF_BOARD_TEXT];
    return ff_process_fail(seat->process, FF_FAULT_ILLEGAL, "played the illegal move %s in %s",
                           ff_move_name(turn->move),
                           ff_board_format(game->board, game->colour, board));
}

ff_fault ff_seat_read_move(ff_seat *seat, const char *answer, ff_turn *turn) {
    const char *rest = ff_move_scan(answer, &turn->move);
    if (rest && !isalnum((unsigned char)*rest)) return FF_NO_FAULT;
    if (strcasecmp(answer, "resign") == 0)
        return ff_process_fail(seat->process, FF_FAULT_RESIGN, "resigned");
    return ff_process_fail(seat->process, FF_FAULT_ILLEGAL, "answered '%.40s', which is no move",
                           answer);
}
