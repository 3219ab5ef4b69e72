/* What a written board means: who moves, and what it is worth. */
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/transcript.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GAPS " \t,;|"
enum { NUMBER_BYTES = 40, MAX_MARGIN = FF_SQUARES };

static ff_board seen_by(const ff_written_board *board, ff_colour colour) {
    return (ff_board){.mover = board->discs[colour], .opponent = board->discs[!colour]};
}

static ff_colour colour_by_parity(const ff_written_board *board) {
    const ff_colour colour = ff_board_empties(seen_by(board, FF_BLACK)) % 2 ? FF_WHITE : FF_BLACK;
    const bool must_pass = ff_board_is_legal(seen_by(board, colour), FF_PASS);
    return must_pass ? ff_other_colour(colour) : colour;
}

/* A file may name the side that has just moved, and --black-is O then turns that round. */
static bool sides_are_swapped(const ff_reading *reading) {
    ff_colour colour = FF_BLACK;
    return reading->black_is && ff_scan_colour(reading->black_is, &colour) && colour == FF_WHITE;
}

static ff_error *settle_side(ff_source *source, const ff_written_board *board, ff_colour *colour) {
    if (board->side.stated) {
        const bool swapped = sides_are_swapped(source->reading);
        *colour = swapped ? ff_other_colour(board->side.colour) : board->side.colour;
        return NULL;
    }
    const ff_to_move rule = source->reading->to_move;
    *colour = rule == FF_TO_MOVE_WHITE ? FF_WHITE : FF_BLACK;
    if (rule == FF_TO_MOVE_PARITY) *colour = colour_by_parity(board);
    if (rule != FF_TO_MOVE_UNSET) return NULL;
    if (board->lettered)
        return ff_source_fail(
            source, FF_FAIL("the board of b and w does not say which side is to move; add "
                            "--to-move black, white (as Ntest writes boards) or parity"));
    ff_source_say(source, FF_SAID_SIDE,
                  "no side to move is given, so X is taken to move; --to-move says otherwise");
    return NULL;
}

ff_error *ff_start_at_board(ff_source *source, const ff_written_board *board, ff_record *record) {
    ff_colour colour = FF_BLACK;
    FF_TRY(settle_side(source, board, &colour));
    record->game = ff_game_from(seen_by(board, colour), colour);
    return NULL;
}

/* Most scores are small whole numbers, for which strtof would be most of the time spent. */
static bool parse_small_whole(const char *text, float *score) {
    const char *digits = text + (*text == '-' || *text == '+');
    int value = 0, length = 0;
    for (; length < 2 && isdigit((unsigned char)digits[length]); length++)
        value = 10 * value + digits[length] - '0';
    *score = (float)(*text == '-' ? -value : value);
    return length && !digits[length];
}

bool ff_parse_score(const char *text, float *score) {
    if (parse_small_whole(text, score)) return true;
    char number[NUMBER_BYTES], *end = NULL;
    const size_t length = strlen(text);
    if (!length || length >= sizeof number) return false;
    memcpy(number, text, length + 1);
    if (number[0] == '(' && number[length - 1] == ')') { /* as accountants' spreadsheets show -4 */
        number[0] = '-';
        number[length - 1] = '\0';
    }
    if (number[strspn(number, "0123456789+-.,eE")]) return false;
    char *comma = strchr(number, ',');
    if (comma) *comma = '.';
    *score = strtof(number, &end);
    return end != number && !*end;
}

static float for_black(float score, ff_score_for whose, ff_colour mover) {
    if (whose == FF_SCORE_FOR_BLACK) return score;
    if (whose == FF_SCORE_FOR_WHITE) return -score;
    const bool blacks = (mover == FF_BLACK) == (whose == FF_SCORE_FOR_MOVER);
    return blacks ? score : -score;
}

ff_error *ff_set_score(const ff_source *source, const char *text, bool exact, ff_record *record) {
    float score = 0;
    if (!ff_parse_score(text, &score) || !(fabsf(score) <= MAX_MARGIN))
        return FF_FAIL("'%.20s' is not a score; write a margin in discs, from -64 to 64", text);
    record->known.empties = ff_board_empties(record->game.start);
    record->known.score = for_black(score, source->reading->score_for, record->game.start_colour);
    record->known.exact = exact;
    return NULL;
}

/* The score of an item such as "G8:+18", or NULL. */
static const char *scan_scored_move(const char *item, int *move) {
    const char *after = ff_move_scan(item, move);
    if (after) after += strspn(after, " \t");
    return after && *after == ':' ? after + 1 + strspn(after + 1, " \t") : NULL;
}

/* Keeps the move and its score if they are the best so far. */
static ff_error *offer_move(const ff_source *source, int move, const char *score, bool exact,
                            ff_record *record) {
    if (!ff_board_is_legal(record->game.board, move))
        return FF_FAIL("the scored move %s is illegal", ff_move_name(move));
    ff_record scored = *record;
    FF_TRY(ff_set_score(source, score, exact, &scored));
    scored.known.move = move;
    const float sign = record->game.colour == FF_BLACK ? 1 : -1;
    const bool first = record->known.empties == FF_NO_EMPTIES;
    if (first || sign * scored.known.score > sign * record->known.score) *record = scored;
    return NULL;
}

/* OBF's "move:score;" items. The position is worth the largest. */
static ff_error *read_scored_moves(ff_source *source, char *text, ff_record *record) {
    int move = FF_NO_MOVE;
    for (char *space = text; (space = strchr(space, ' ')); space++)
        if (scan_scored_move(space + 1, &move)) *space = ';';
    for (char *item = NULL; (item = strsep(&text, ";,"));) {
        item = ff_text_trim(item);
        const char *score = scan_scored_move(item, &move);
        if (score && strcmp(score, "-127") == 0) continue; /* Edax has none yet */
        if (score)
            FF_TRY(offer_move(source, move, score, true, record));
        else if (strchr(item, ':') || ff_find_moves(item) || isdigit((unsigned char)*item))
            return FF_FAIL("'%.20s' is not a move with its score, such as G8:+18", item);
        else
            ff_say_text_after(source, item);
    }
    return NULL;
}

static bool begins_like_number(const char *text) {
    return isdigit((unsigned char)text[strspn(text, "+-.(")]) || strcasecmp(text, "nan") == 0 ||
           strcasecmp(text, "inf") == 0;
}

/* In OBF, which ends it with a semicolon, a score is exact. */
static ff_error *read_score(ff_source *source, char *text, ff_record *record) {
    size_t length = strcspn(text, " \t;|]");
    char *rest = text + length;
    const bool exact = rest[strspn(rest, " \t")] == ';' && rest[strlen(rest) - 1] == ';';
    rest += strspn(rest, GAPS "]");
    while (text[length - 1] == ',') length--;
    text[length] = '\0';
    if (begins_like_number(rest))
        return FF_FAIL("several numbers follow the board, and any may be its label; give the file "
                       "the same columns on every line, and name one with --label-column");
    FF_TRY(ff_set_score(source, text, exact, record));
    if (*rest) ff_say_text_after(source, rest);
    if (!exact)
        ff_source_say(source, FF_SAID_LABEL, "the number after each board is taken as its label");
    return NULL;
}

/* Passes over the "score=" of "score=4". */
static char *past_score_name(char *text) {
    static const char *const names[] = {"score", "eval", "value", "label", NULL};
    for (const char *const *name = names; *name && isalpha((unsigned char)*text); name++) {
        if (strncasecmp(text, *name, strlen(*name)) != 0) continue;
        char *number = text + strlen(*name);
        number += strspn(number, " :=");
        if (begins_like_number(number)) return number;
    }
    return text;
}

ff_error *ff_read_after_board(ff_source *source, char *text, ff_record *record) {
    text = past_score_name(ff_text_trim(text + strspn(text, GAPS ")]:\"'")));
    if (!*text) return NULL;
    int move = FF_NO_MOVE;
    const char *after_move = ff_move_scan(text, &move);
    if (!ff_reads_labels(source->reading) && !ff_find_moves(text) && !after_move) return NULL;
    if (scan_scored_move(text, &move)) return read_scored_moves(source, text, record);
    float score = 0;
    if (ff_parse_score(text, &score)) return read_score(source, text, record);
    if (after_move && strspn(after_move, GAPS) &&
        ff_parse_score(after_move + strspn(after_move, GAPS), &score))
        return offer_move(source, move, after_move + strspn(after_move, GAPS), false, record);
    const size_t digits = strspn(text, "0123456789");
    const bool move_number =
        digits && text[digits] == '.' && !isdigit((unsigned char)text[digits + 1]);
    if (begins_like_number(text) && !move_number) return read_score(source, text, record);
    ff_move_run run;
    ff_scan_moves(text, &run);
    return ff_play_run(source, &run, &record->game);
}
