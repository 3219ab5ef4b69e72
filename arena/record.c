#include "arena/record.h"
#include <math.h>

void ff_effort_add(ff_effort *total, const ff_effort *more) {
    total->moves += more->moves;
    total->nodes += more->nodes;
    total->seconds += more->seconds;
    total->longest_seconds = fmax(total->longest_seconds, more->longest_seconds);
}

ff_played_game ff_record_begin(const ff_player *black, const ff_player *white,
                               const ff_game *opening) {
    ff_played_game record = {.players = {[FF_BLACK] = black, [FF_WHITE] = white},
                             .game = *opening,
                             .opening_count = opening->count};
    for (int ply = 0; ply < FF_MAX_PLIES; ply++) {
        record.scores[ply] = NAN;
        record.seconds[ply] = NAN;
    }
    return record;
}

static ff_ggf_ending ending_of(ff_fault fault) {
    if (fault == FF_FAULT_TIME || fault == FF_FAULT_HANG) return FF_GGF_OUT_OF_TIME;
    return fault ? FF_GGF_RESIGNED : FF_GGF_PLAYED_OUT;
}

char *ff_record_ggf(const ff_played_game *record, char text[FF_GGF_TEXT]) {
    ff_ggf_details details = {.place = "flipforge",
                              .ending = ending_of(record->result.fault),
                              .margin = record->result.margin,
                              .scores = record->scores,
                              .seconds = record->seconds};
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE; colour++) {
        const ff_player *player = record->players[colour];
        details.names[colour] = player->name;
        details.clocks[colour] =
            (ff_ggf_clock){.seconds = player->budget.clock, .increment = player->budget.increment};
    }
    return ff_ggf_format(&record->game, &details, text);
}
