#include "core/ggf.h"
#include "core/notation.h"
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SECONDS_PER_MINUTE = 60 };

char *ff_ggf_format_move(int move, float score, float seconds, char text[FF_GGF_MOVE_TEXT]) {
    const char *name = ff_move_name(move); /* of "pass", GGF keeps two letters */
    char score_text[FF_GGF_MOVE_TEXT] = "", seconds_text[FF_GGF_MOVE_TEXT] = "";
    if (!isnan(score)) snprintf(score_text, sizeof score_text, "%.2f", score);
    if (!isnan(seconds)) snprintf(seconds_text, sizeof seconds_text, "/%.3f", seconds);
    snprintf(text, FF_GGF_MOVE_TEXT, "%c%c%s%s%s", toupper(name[0]), toupper(name[1]),
             *score_text || *seconds_text ? "/" : "", score_text, seconds_text);
    return text;
}

/* Each of these appends at `end`, and returns the new end. */

static char *put(char *end, const char *text) {
    const size_t length = strlen(text);
    memcpy(end, text, length + 1);
    return end + length;
}

/* GGF has no escapes, so a text loses the characters that would end a value, a game or a line. */
static char *put_text(char *end, const char *opening, const char *text) {
    if (!text) return end;
    char value[FF_TAG_TEXT];
    ff_tag_copy(value, text, strlen(text));
    for (char *c = value; (c = strpbrk(c, "[];\r\n"));) *c = '_';
    return end + sprintf(end, "%s%s]", opening, value);
}

static char *put_time(char *end, double seconds) {
    const long whole = (long)seconds;
    return end +
           sprintf(end, "%02ld:%02ld", whole / SECONDS_PER_MINUTE, whole % SECONDS_PER_MINUTE);
}

static char *put_clock(char *end, const char *key, ff_ggf_clock clock) {
    const bool whole = fmod(clock.seconds, 1) == 0 && fmod(clock.increment, 1) == 0;
    if (clock.seconds == 0 || !whole) return end;
    end += sprintf(end, "%s[", key);
    end = put_time(end, clock.seconds);
    if (clock.increment > 0) end = put_time(put(end, "/"), clock.increment);
    return put(end, "]");
}

static char *put_result(char *end, ff_ggf_ending ending, int margin) {
    static const char *const suffixes[] = {[FF_GGF_PLAYED_OUT] = "",
                                           [FF_GGF_RESIGNED] = ":r",
                                           [FF_GGF_OUT_OF_TIME] = ":t",
                                           [FF_GGF_FORFEITED] = ":r",
                                           [FF_GGF_AGREED] = ":s"};
    if (ending == FF_GGF_NO_RESULT) return end;
    if (ending == FF_GGF_UNFINISHED) return put(end, "RE[?]");
    return end + sprintf(end, "RE[%+d.000%s]", margin, suffixes[ending]);
}

static char *put_start(char *end, const ff_game *game) {
    char board[FF_BOARD_TEXT];
    ff_board_format(game->start, game->start_colour, board);
    for (char *black = board; (black = strchr(black, 'X'));) *black = '*';
    return end + sprintf(end, "TY[8]BO[8 %s]", board);
}

static char *put_ply(char *end, const ff_game *game, const ff_ggf_details *details, int ply) {
    const int move = game->moves[ply];
    char text[FF_GGF_MOVE_TEXT];
    ff_ggf_format_move(move, details->scores ? details->scores[ply] : NAN,
                       details->seconds ? details->seconds[ply] : NAN, text);
    if (details->lower_case && move != FF_PASS) text[0] = (char)tolower(text[0]);
    const bool black = (game->start_colour + ply) % 2 == FF_BLACK;
    return end + sprintf(end, "%c[%s]", black ? 'B' : 'W', text);
}

char *ff_ggf_format(const ff_game *game, const ff_ggf_details *details, char text[FF_GGF_TEXT]) {
    char *end = put(text, "(;GM[Othello]");
    end = put_text(end, "PC[", details->place);
    end = put_text(end, "PB[", details->names[FF_BLACK]);
    end = put_text(end, "PW[", details->names[FF_WHITE]);
    end = put_clock(end, "TB", details->clocks[FF_BLACK]);
    end = put_clock(end, "TW", details->clocks[FF_WHITE]);
    end = put_result(end, details->ending, details->margin);
    if (details->forfeit && *details->forfeit)
        end = put_text(end, "CO[" FF_GGF_FORFEIT_COMMENT, details->forfeit);
    else if (details->ending == FF_GGF_FORFEITED)
        end = put_text(end, "CO[" FF_GGF_FORFEIT_COMMENT, "cause unknown");
    if (details->opening_plies)
        end += sprintf(end, "CO[" FF_GGF_OPENING_COMMENT "%d]", details->opening_plies);
    end = details->untimed ? put(end, "TI[0]") : put_clock(end, "TI", details->shared_clock);
    end = put_start(end, game);
    for (int ply = 0; ply < game->count; ply++) end = put_ply(end, game, details, ply);
    put(end, ";)");
    return text;
}
