/* Driving an engine over the NBoard protocol. */
#include "arena/drivers/seat.h"
#include "arena/running_time.h"
#include "base/number.h"
#include "core/notation.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNLIMITED_DEPTH = 60, EMPTIES_AFTER_PLACING = 60, PONG_SIZE = 32, WORD_SIZE = 32 };
#define MAX_NODES 1e13 /* beyond this, what an engine reports is nonsense */

/* The rest of `line` if it begins with `prefix`, or else NULL. */
static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static void note_traits(ff_nboard_state *engine, const char *line) {
    engine->is_ntest |= after(line, "set myname Ntest") != NULL;
    engine->ignores_clock |= engine->is_ntest || after(line, "set myname Edax");
    engine->ends_hints |= engine->is_ntest && strcmp(line, "status Analyzing") == 0;
}

/* Waits until the engine has dealt with all that it was sent. The protocol has no error reply, but
 * "status ignored ..." is how our own engine refuses a command: `refusal`, if not NULL, gets it. */
static ff_fault await_pong(ff_seat *seat, char refusal[FF_DETAIL_SIZE]) {
    char pong[PONG_SIZE];
    snprintf(pong, sizeof pong, "pong %u", ++seat->nboard.pings);
    FF_TRY_ENGINE(ff_process_send(seat->process, "ping %u", seat->nboard.pings));
    for (const char *line = ""; strcmp(line, pong) != 0;) {
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
        note_traits(&seat->nboard, line);
        if (refusal && after(line, "status ignored"))
            snprintf(refusal, FF_DETAIL_SIZE, "%s", after(line, "status "));
    }
    return FF_NO_FAULT;
}

static ff_fault synchronise(ff_seat *seat) {
    return await_pong(seat, NULL);
}

static ff_fault greet(ff_seat *seat) {
    const ff_budget *budget = &seat->player->budget;
    const bool limited = budget->depth && budget->depth < UNLIMITED_DEPTH;
    FF_TRY_ENGINE(ff_process_send(seat->process, "nboard 2"));
    FF_TRY_ENGINE(
        ff_process_send(seat->process, "set depth %d", limited ? budget->depth : UNLIMITED_DEPTH));
    FF_TRY_ENGINE(synchronise(seat));
    if (seat->nboard.ignores_clock && ff_budget_is_timed(budget))
        seat->unmet_limit = "ignores time limits over NBoard, and searches to its depth";
    return FF_NO_FAULT;
}

static ff_fault command(ff_seat *seat, const char *line) {
    char complaint[FF_LAST_ERROR_SIZE], refusal[FF_DETAIL_SIZE] = "";
    ff_process_take_complaint(seat->process, complaint); /* which is about earlier commands */
    FF_TRY_ENGINE(ff_process_send(seat->process, "%s", line));
    FF_TRY_ENGINE(await_pong(seat, refusal));
    if (*refusal)
        return ff_process_fail(seat->process, FF_FAULT_PROTOCOL, "refused '%.100s': %s", line,
                               refusal);
    ff_process_take_complaint(seat->process, complaint);
    if (*complaint)
        ff_progress_notef(seat->warnings, "warning: %s may not know '%s', since it said: %s",
                          seat->player->name, line, complaint);
    return FF_NO_FAULT;
}

/* The protocol has no clock command: an engine works its clock out from the game's, which is in
 * whole seconds, and from the moves' times. So the time left is rounded up and the surplus charged
 * to the moves, while the increment, which an engine spends in advance, is rounded down and the
 * rest taken off the moves. A movetime is a clock that every move leaves as it found it. */
static double stated_increment(const ff_budget *budget) {
    return floor(budget->increment) + ceil(budget->movetime);
}

/* Few engines know the Reversi start, so an opening's placing moves are sent as a board. */
static int hidden_plies(const ff_played_game *record) {
    if (!ff_board_is_placing(record->game.start)) return 0;
    const int placing = ff_board_empties(record->game.start) - EMPTIES_AFTER_PLACING;
    return placing < record->opening_count ? placing : record->opening_count;
}

/* The time to give for the next ply told, which took `cost` off its player's real clock. */
static float charge(ff_seat *seat, const ff_game *game, double cost) {
    const ff_budget *budget = &seat->player->budget;
    if (!ff_budget_is_timed(budget)) return NAN;
    double *surplus = &seat->nboard.clock_surplus[(game->start_colour + seat->told) % 2];
    *surplus += stated_increment(budget) + cost;
    const double seconds = fmax(*surplus, 0);
    *surplus -= seconds;
    return (float)seconds;
}

static ff_fault set_game(ff_seat *seat, const ff_played_game *record, double left) {
    const ff_ggf_clock clock = {.seconds = ceil(left),
                                .increment = stated_increment(&seat->player->budget)};
    seat->nboard.clock_surplus[FF_BLACK] = clock.seconds - left;
    seat->nboard.clock_surplus[FF_WHITE] = clock.seconds - left;
    const ff_game start = ff_game_prefix(&record->game, hidden_plies(record));
    ff_game shown = ff_game_from(start.board, start.colour);
    float seconds[FF_MAX_PLIES];
    for (seat->told = start.count; seat->told < record->game.count; seat->told++) {
        seconds[shown.count] = charge(seat, &record->game, 0);
        ff_error_free(ff_game_play(&shown, record->game.moves[seat->told]));
    }
    const ff_ggf_details details = {
        .place = "flipforge", .shared_clock = clock, .seconds = seconds};
    char ggf[FF_GGF_TEXT];
    return ff_process_send(seat->process, "set game %s", ff_ggf_format(&shown, &details, ggf));
}

static ff_fault begin(ff_seat *seat, const ff_played_game *record) {
    const ff_budget *budget = &seat->player->budget;
    FF_TRY_ENGINE(set_game(seat, record, budget->clock + budget->movetime));
    /* The ping cuts this hint short. It only shows whether one's end can be told. */
    if (seat->wants_labels && seat->nboard.is_ntest && !seat->nboard.ends_hints)
        FF_TRY_ENGINE(ff_process_send(seat->process, "hint 1"));
    return synchronise(seat);
}

/* A move's time cannot be negative, so an engine that has saved up a second is set up anew. */
static ff_fault catch_up(ff_seat *seat, const ff_played_game *record, double left) {
    const ff_budget *budget = &seat->player->budget;
    for (; seat->told < record->game.count; seat->told++) {
        const float seconds = record->seconds[seat->told];
        const double cost = budget->clock > 0 && !isnan(seconds) ? seconds - budget->increment : 0;
        char ply[FF_GGF_MOVE_TEXT];
        ff_ggf_format_move(record->game.moves[seat->told], NAN, charge(seat, &record->game, cost),
                           ply);
        FF_TRY_ENGINE(ff_process_send(seat->process, "move %s", ply));
    }
    if (seat->nboard.clock_surplus[record->game.colour] <= -1)
        FF_TRY_ENGINE(set_game(seat, record, left));
    return synchronise(seat);
}

/* `text` has `length` bytes; none is no score. */
static void read_score(const char *text, size_t length, ff_turn *turn) {
    if (!length) return;
    turn->gives_scores = true;
    char *end = NULL;
    const double score = ff_strtod(text, &end);
    if (end == text + length && fabs(score) <= FF_SQUARES)
        turn->score = (float)score;
    else
        snprintf(turn->bad_score, sizeof turn->bad_score, "%.*s", (int)length, text);
}

/* "D6/0.25/0.01", "D6//0.01", "D6" or, from Edax, "d6 0.25 0.0". */
static ff_fault read_answer(ff_seat *seat, const char *answer, ff_turn *turn) {
    answer += strspn(answer, " \t");
    FF_TRY_ENGINE(ff_seat_read_move(seat, answer, turn));
    const char *field = answer + strcspn(answer, "/ ");
    if (*field) field += 1 + strspn(field + 1, " ");
    read_score(field, strcspn(field, "/ "), turn);
    return FF_NO_FAULT;
}

/* What an engine says of its search before it has finished. */
typedef struct {
    char score[WORD_SIZE];
    bool is_bound; /* the search asked only who wins */
} search_report;

/* "search PV SCORE 0 DEPTH", where a DEPTH such as "100%W" marks a win/loss search. */
static void read_report(const char *line, search_report *report, ff_turn *turn) {
    const char *statistics = after(line, "nodestats ");
    const double nodes = statistics ? ff_strtod(statistics, NULL) : 0;
    if (nodes > 0 && nodes < MAX_NODES) turn->nodes = (int64_t)nodes;
    char depth[WORD_SIZE];
    if (sscanf(line, "search %*s %31s %*s %31s", report->score, depth) == 2)
        report->is_bound = strstr(depth, "%W");
}

/* "book PV SCORE GAMES DEPTH". A book keeps the results of win/loss searches too. */
static bool is_bound_from_book(const char *line, int move) {
    const char *moves = after(line, "book ");
    int first = FF_NO_MOVE;
    return moves && ff_move_scan(moves, &first) && first == move && strstr(moves, "%W");
}

/* Ntest's answer to `go` does not tell a bound from a margin, and is blank for both a forced move
 * and 0. Its hints tell all of these, and a bare status line ends them. */
static ff_fault ask_for_hint(ff_seat *seat, search_report *report, ff_turn *turn) {
    FF_TRY_ENGINE(ff_process_send(seat->process, "hint 1"));
    for (const char *line = ""; strcmp(line, "status") != 0;) {
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
        read_report(line, report, &(ff_turn){0});
        report->is_bound |= is_bound_from_book(line, turn->move);
    }
    if (isnan(turn->score)) read_score(report->score, strlen(report->score), turn);
    return FF_NO_FAULT;
}

static ff_fault choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn) {
    ff_process_allow(seat->process, seat->timeout);
    FF_TRY_ENGINE(catch_up(seat, record, turn->left));
    ff_process_allow(seat->process, turn->allowed);
    const double began = ff_running_time();
    FF_TRY_ENGINE(ff_process_send(seat->process, "go"));
    search_report report = {0};
    const char *line = "";
    while (!after(line, "===")) {
        FF_TRY_ENGINE(ff_process_read(seat->process, &line));
        read_report(line, &report, turn);
    }
    turn->seconds = ff_running_time() - began;
    FF_TRY_ENGINE(read_answer(seat, after(line, "==="), turn));
    if (seat->wants_labels && seat->nboard.ends_hints)
        FF_TRY_ENGINE(ask_for_hint(seat, &report, turn));
    if (report.is_bound) turn->score = NAN;
    turn->gives_scores |= seat->nboard.is_ntest;
    return FF_NO_FAULT;
}

const ff_driver ff_nboard_driver = {
    .greet = greet, .command = command, .set_option = "set", .begin = begin, .choose = choose};
