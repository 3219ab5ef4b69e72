#include "arena/record.h"
#include "core/notation.h"
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *ff_fault_name(ff_fault fault) {
    static const char *const names[FF_FAULTS] = {"none",    "missing",  "crash", "hang",  "flood",
                                                 "illegal", "protocol", "time",  "resign"};
    return names[fault];
}

char *ff_ply_text(int move, float score, float seconds, char text[FF_PLY_TEXT]) {
    const char *name = ff_move_name(move);
    text[0] = (char)toupper(name[0]);
    text[1] = (char)toupper(name[1]);
    text[2] = '\0';
    char *end = text + 2;
    if (!isnan(score))
        end += sprintf(end, "/%.2f", score);
    else if (!isnan(seconds))
        *end++ = '/';
    if (!isnan(seconds)) sprintf(end, "/%.3f", seconds);
    return text;
}

/* GGF has no escapes, so a name loses the characters that would end a value or a game. */
static char *put_name(char *end, const char *key, const char *name) {
    end += sprintf(end, "%s[", key);
    for (; *name; name++) *end++ = strchr("[];", *name) ? '_' : *name;
    return stpcpy(end, "]");
}

static char *put_time(char *end, double seconds) {
    return end + sprintf(end, "%02ld:%02ld", (long)seconds / 60, (long)seconds % 60);
}

/* GGF's clocks count whole seconds; any other is left out. */
static char *put_clock(char *end, const char *key, const ff_limits *limits) {
    if (limits->clock == 0 || fmod(limits->clock, 1) + fmod(limits->increment, 1) > 0) return end;
    end = put_time(end + sprintf(end, "%s[", key), limits->clock);
    if (limits->increment > 0) end = put_time(stpcpy(end, "/"), limits->increment);
    return stpcpy(end, "]");
}

static char *put_board(char *end, const ff_game *game) {
    char board[FF_BOARD_TEXT];
    ff_board_format(game->start, game->start_colour, board);
    end = stpcpy(end, "BO[8 ");
    for (const char *square = board; *square; square++) *end++ = *square == 'X' ? '*' : *square;
    return stpcpy(end, "]");
}

static char *put_header(char *end, const ff_played_game *record) {
    const ff_game_result *result = &record->result;
    end = put_name(end, "PB", record->players[FF_BLACK]->name);
    end = put_name(end, "PW", record->players[FF_WHITE]->name);
    end = put_clock(end, "TB", &record->players[FF_BLACK]->limits);
    end = put_clock(end, "TW", &record->players[FF_WHITE]->limits);
    const bool late = result->fault == FF_FAULT_TIME || result->fault == FF_FAULT_HANG;
    const char *suffix = late ? ":t" : result->fault ? ":r" : "";
    return end + sprintf(end, "RE[%+d.000%s]", result->margin, suffix);
}

char *ff_record_ggf(const ff_played_game *record, const ff_limits *clock, char text[FF_GGF_SIZE]) {
    const ff_game *game = &record->game;
    char *end = stpcpy(text, "(;GM[Othello]PC[flipforge]"), ply[FF_PLY_TEXT];
    end = clock ? put_clock(end, "TI", clock) : put_header(end, record);
    end = put_board(stpcpy(end, "TY[8]"), game);
    for (int i = 0; i < game->count; i++) {
        end = stpcpy(end, (game->start_colour + i) % 2 == FF_BLACK ? "B[" : "W[");
        ff_ply_text(game->moves[i], clock ? NAN : record->scores[i], record->seconds[i], ply);
        end = stpcpy(stpcpy(end, ply), "]");
    }
    stpcpy(end, ";)");
    return text;
}
