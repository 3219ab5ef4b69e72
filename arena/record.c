#include "arena/record.h"
#include <math.h>

void ff_effort_add(ff_effort *total, const ff_effort *more) {
    total->moves += more->moves;
    total->nodes += more->nodes;
    total->seconds += more->seconds;
    total->longest_seconds = fmax(total->longest_seconds, more->longest_seconds);
}

void ff_record_begin(ff_played_game *record, const ff_game *opening) {
    record->game = *opening;
    record->opening_count = opening->count;
    record->result = (ff_game_result){0};
    for (int ply = 0; ply < FF_MAX_PLIES; ply++) {
        record->scores[ply] = NAN;
        record->seconds[ply] = NAN;
    }
}

static ff_ggf_ending ending_of(ff_fault fault) {
    if (fault == FF_FAULT_TIME || fault == FF_FAULT_HANG) return FF_GGF_OUT_OF_TIME;
    if (fault == FF_FAULT_RESIGN) return FF_GGF_RESIGNED;
    return fault ? FF_GGF_FORFEITED : FF_GGF_PLAYED_OUT;
}

static ff_ggf_clock clock_of(const ff_entrant *player) {
    return (ff_ggf_clock){.seconds = player->budget.clock, .increment = player->budget.increment};
}

char *ff_record_ggf(const ff_played_game *record, const ff_entrant *black, const ff_entrant *white,
                    char text[FF_GGF_TEXT]) {
    const ff_game_result *result = &record->result;
    char cause[FF_DETAIL_SIZE] = "";
    if (ff_fault_is_failure(result->fault))
        snprintf(cause, sizeof cause, "%s: %s", ff_fault_name(result->fault), result->detail);
    const ff_ggf_details details = {
        .place = "flipforge",
        .names = {[FF_BLACK] = black->name, [FF_WHITE] = white->name},
        .clocks = {[FF_BLACK] = clock_of(black), [FF_WHITE] = clock_of(white)},
        .ending = ending_of(result->fault),
        .margin = result->margin,
        .forfeit = cause,
        .opening_plies = record->opening_count,
        .scores = record->scores,
        .seconds = record->seconds};
    return ff_ggf_format(&record->game, &details, text);
}
