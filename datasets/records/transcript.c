/* Move transcripts, one game a line. */
#include "core/notation.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

int ff_leading_moves(const char *text, const char **rest) {
    int count = 0, move = 0;
    for (const char *after = NULL;; text = after) {
        text += strspn(text, " \t,;-./|)" DIGITS);
        if (!(after = ff_move_scan(text, &move))) break;
        count += move != FF_PASS;
    }
    *rest = text;
    return count;
}

/* A game with a fault in it must not pass for a title, so squares anywhere count. */
bool ff_transcript_recognise(ff_source *source, const char *line) {
    (void)source;
    const char *rest = NULL;
    const int leading = ff_leading_moves(line, &rest);
    if (leading >= 2 || (leading == 1 && (strcspn(rest, " \t,;") <= 2 || !strchr(rest, ' '))))
        return true;
    char start[200] = "";
    memcpy(start, line, strnlen(line, sizeof start - 1));
    for (const char *at = start; *at; at++)
        if (ff_leading_moves(at, &rest) >= 4) return true;
    return false;
}

/* Removes a last word such as 33-31, 1/2-1/2, +4 or a star. Games are scored from the board. */
static void cut_result(char *text) {
    char *word = text + strlen(text);
    while (word > text && strchr(DIGITS "+-/.:*", word[-1])) word--;
    if (word > text && isspace((unsigned char)word[-1])) *word = '\0';
}

ff_error *ff_transcript_parse(char *text, ff_record *record) {
    cut_result(text);
    const char *first = text + strspn(text, " \t,;.)" DIGITS);
    int move = FF_PASS;
    if (ff_move_scan(first, &move) && move != FF_PASS && (FF_CENTRE >> move & 1))
        record->game = ff_game_from(FF_REVERSI_START, FF_BLACK);
    FF_TRY(ff_game_play_text(&record->game, text));
    return record->game.count ? NULL : FF_FAIL("there are no moves");
}

/* Files of one record a line may mix transcripts and boards. */
ff_error *ff_transcript_next(ff_source *source, ff_record *record, ff_found *found) {
    char *line = NULL;
    do {
        FF_TRY(ff_source_row(source, record, &line));
        if (!line) return NULL;
    } while (*line == ';' && !ff_transcript_recognise(source, line)); /* a comment, as in PGN */
    *found = FF_FOUND_RECORD;
    line = ff_cut_comment(line);
    return ff_looks_like_board(line) ? ff_board_line_parse(line, record)
                                     : ff_transcript_parse(line, record);
}
