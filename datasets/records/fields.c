#include "datasets/records/fields.h"
#include "base/memory.h"
#include "base/number.h"
#include "core/notation.h"
#include <ctype.h>
#include <math.h>
#include <strings.h>

#define GAPS " \t,;|:/\"'[]()"
enum { NUMBER_BYTES = 40, MAX_MARGIN = FF_SQUARES, EDAX_NO_SCORE = -127 };

/* Most scores are small whole numbers, for which strtod would be most of the time spent. */
static bool parse_small_whole(const char *text, size_t length, float *number) {
    const size_t sign = *text == '-' || *text == '+';
    if (length == sign || length - sign > 2) return false;
    int value = 0;
    for (size_t i = sign; i < length; i++) {
        if (!isdigit((unsigned char)text[i])) return false;
        value = 10 * value + text[i] - '0';
    }
    *number = (float)(*text == '-' ? -value : value);
    return true;
}

static bool parse_number(const char *text, size_t length, float *number) {
    if (parse_small_whole(text, length, number)) return true;
    char copy[NUMBER_BYTES] = "", *end = NULL;
    if (!length || length >= sizeof copy) return false;
    memcpy(copy, text, length);
    if (copy[0] == '(' && copy[length - 1] == ')') { /* as accountants' spreadsheets show -4 */
        copy[0] = '-';
        copy[length - 1] = '\0';
    }
    if (copy[strspn(copy, "0123456789+-.,eE")]) return false;
    char *comma = strchr(copy, ',');
    if (comma) *comma = '.';
    *number = (float)ff_strtod(copy, &end);
    return end != copy && !*end;
}

bool ff_parse_number(const char *text, float *number) {
    return parse_number(text, strlen(text), number);
}

static ff_error *add_score(ff_fields *fields, int move, const char *text, size_t length) {
    float score = 0;
    const bool number = parse_number(text, length, &score);
    if (number && score == EDAX_NO_SCORE && move != FF_NO_MOVE) return NULL;
    if (!number || !(fabsf(score) <= MAX_MARGIN))
        return FF_FAIL("'%.*s' is not a score; write a margin in discs, from -64 to 64",
                       length < NUMBER_BYTES ? (int)length : NUMBER_BYTES, text);
    if (fields->score_count == FF_SQUARES) return FF_FAIL("there are more scores than moves");
    fields->scores[fields->score_count].score = score;
    fields->scores[fields->score_count++].move = move;
    return NULL;
}

ff_error *ff_fields_add_score(ff_fields *fields, const char *text) {
    fields->score_count = 0;
    return add_score(fields, FF_NO_MOVE, text, strlen(text));
}

/* Where the scan of a text stands. Each take_ function reads one field, if it is next. */
typedef struct {
    ff_lines *lines;
    ff_fields *fields;
    const char *at;
    bool by_commas; /* a comma has divided fields, so it is no decimal comma */
    bool in_remark;
} scan;

/* On the first record, an error that asks for a flag is the whole file's. */
static ff_error *ambiguous(const scan *self, ff_error *error) {
    return self->lines->any_record ? error : ff_lines_fatal(self->lines, error);
}

static bool begins_number(const char *text) {
    return isdigit((unsigned char)text[strspn(text, "+-.")]) || strcasecmp(text, "nan") == 0 ||
           strcasecmp(text, "inf") == 0;
}

static ff_error *take_score(scan *self, int move, const char *number) {
    size_t length = strcspn(number, GAPS);
    if (number[length] == ',' && isdigit((unsigned char)number[length + 1]) && !self->by_commas)
        length += 1 + strcspn(number + length + 1, GAPS);
    self->at = number + length;
    if (!ff_reads_labels(self->lines->reading)) return NULL;
    return add_score(self->fields, move, number, length);
}

/* In OBF, which ends it with a semicolon, a score is exact. */
static ff_error *take_label(scan *self, const char *number) {
    if (self->fields->score_count)
        return ambiguous(
            self,
            FF_FAIL("several numbers follow the board, and any may be its label; name one with "
                    "--label-column NUMBER"));
    FF_TRY(take_score(self, FF_NO_MOVE, number));
    const char *end = self->at + strspn(self->at, " \t");
    self->fields->exact = *end == ';' && !end[strspn(end, "; \t")];
    if (self->fields->score_count && !self->fields->exact)
        ff_lines_say(self->lines, FF_SAID_LABEL,
                     "the number after each board is taken as its label");
    return NULL;
}

/* The number of "score=4", or NULL. */
static const char *named_score(const char *text) {
    static const char *const names[] = {"score", "eval", "value", "label"};
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        if (strncasecmp(text, names[i], strlen(names[i])) != 0) continue;
        const char *number = text + strlen(names[i]);
        number += strspn(number, " :=");
        if (begins_number(number)) return number;
    }
    return NULL;
}

/* OBF's "G8:+18" is exact, and "g8 +18" at the end of the text is not. */
static ff_error *take_moves(scan *self) {
    int move = FF_NO_MOVE;
    const char *after = ff_move_scan(self->at, &move);
    const char *number = after ? after + strspn(after, GAPS) : "";
    const bool obf = after && after[strspn(after, " \t")] == ':';
    if (obf || (number != after && ff_parse_number(number, &(float){0}))) {
        self->fields->exact = obf;
        return take_score(self, move, number);
    }
    if (self->fields->score_count) return NULL;
    ff_scan_moves(self->at, &self->fields->moves);
    if (self->fields->moves.count) self->at += strlen(self->at);
    return NULL;
}

static ff_error *take_side(scan *self) {
    ff_side *side = &self->fields->board.side;
    ff_colour colour = FF_BLACK;
    const char *after = ff_scan_colour(self->at, &colour);
    const char *after_phrase = ff_scan_side_phrase(self->at, &colour);
    if (!after_phrase && (!after || (self->in_remark && side->stated))) return NULL;
    if (side->stated && (!after_phrase || side->colour != colour))
        return FF_FAIL("the board has two sides to move, or more than 64 squares");
    if (!after_phrase && self->in_remark)
        return ambiguous(
            self,
            FF_FAIL("'%.12s' may be the side to move, but follows other text; add a header, or "
                    "give --side-column NUMBER",
                    self->at));
    *side = (ff_side){.stated = true, .colour = colour};
    self->at = after_phrase ? after_phrase : after;
    return NULL;
}

/* A remark must not hide a second board, a label or moves with a typo. */
static ff_error *take_remark_word(scan *self) {
    const char *word = self->at;
    const size_t length = strcspn(word, GAPS);
    if (ff_find_board(word))
        return ambiguous(self, FF_FAIL("there are two boards; choose with --record-column"));
    if (begins_number(word) && !self->fields->score_count && ff_reads_labels(self->lines->reading))
        return ambiguous(
            self, FF_FAIL("'%.12s' may be the label, but follows other text; add a header, give "
                          "--label-column NUMBER, or begin a comment with #",
                          word));
    const bool like_moves = ff_is_mistyped_move(word) || ff_has_joined_squares(word, length);
    if (!self->in_remark && like_moves && !self->fields->score_count)
        return FF_FAIL("'%.12s' is not a move, a score or a side to move", word);
    if (!self->in_remark) ff_lines_say_ignored(self->lines, FF_SAID_REMARK, word, strlen(word));
    self->in_remark = true;
    self->at += length;
    return NULL;
}

static bool is_move_number(const char *text) {
    const size_t digits = strspn(text, "0123456789");
    return digits && text[digits] == '.' && text[digits + 1] &&
           !isdigit((unsigned char)text[digits + 1]);
}

static ff_error *take_field(scan *self) {
    const char *field = self->at;
    if (!self->in_remark && begins_number(field) && !is_move_number(field))
        return take_label(self, field);
    FF_TRY(take_side(self));
    if (self->at != field) return NULL;
    if (named_score(field)) return take_label(self, named_score(field));
    if (!self->in_remark) FF_TRY(take_moves(self));
    return self->at != field ? NULL : take_remark_word(self);
}

ff_error *ff_fields_scan(ff_lines *lines, const char *text, ff_fields *fields) {
    for (scan self = {.lines = lines, .fields = fields, .at = text};;) {
        const size_t gap = strspn(self.at, GAPS);
        self.by_commas |= gap && self.at[gap - 1] == ',';
        self.at += gap;
        if (!*self.at) return NULL;
        if (gap && self.at[-1] == '(' && isdigit((unsigned char)*self.at) && !self.in_remark &&
            !fields->score_count && ff_reads_labels(lines->reading))
            return FF_FAIL("'%.12s' may be a score of either sign; write it without brackets",
                           self.at - 1);
        FF_TRY(take_field(&self));
    }
}

void ff_fields_clear(ff_fields *fields) {
    fields->board = (ff_written_board){0};
    fields->moves.count = 0;
    fields->score_count = 0;
    fields->exact = false;
}

ff_error *ff_fields_read(ff_lines *lines, const char *text, ff_fields *fields) {
    ff_fields_clear(fields);
    FF_TRY(ff_scan_board(lines, &text, &fields->board));
    return ff_fields_scan(lines, text, fields);
}

static ff_board seen_by(const ff_written_board *board, ff_colour colour) {
    return (ff_board){.mover = board->discs[colour], .opponent = board->discs[!colour]};
}

static ff_colour colour_by_parity(const ff_written_board *board) {
    const ff_colour colour = ff_board_empties(seen_by(board, FF_BLACK)) % 2 ? FF_WHITE : FF_BLACK;
    const bool must_pass = ff_board_is_legal(seen_by(board, colour), FF_PASS);
    return must_pass ? ff_other_colour(colour) : colour;
}

static ff_error *settle_side(ff_lines *lines, const ff_written_board *board, ff_colour *colour) {
    if (board->side.stated) {
        const bool swapped = ff_swaps_sides(lines->reading);
        *colour = swapped ? ff_other_colour(board->side.colour) : board->side.colour;
        return NULL;
    }
    const ff_to_move rule = lines->reading->to_move;
    *colour = rule == FF_TO_MOVE_WHITE ? FF_WHITE : FF_BLACK;
    if (rule == FF_TO_MOVE_PARITY) *colour = colour_by_parity(board);
    if (rule != FF_TO_MOVE_UNSET) return NULL;
    if (board->lettered)
        return ff_lines_fatal(lines,
                              FF_FAIL("the board has colours, but no side to move; add --to-move "
                                      "black, white (as Ntest writes boards) or parity"));
    ff_lines_say(lines, FF_SAID_SIDE,
                 "no side to move is given, so X is taken to move; --to-move says otherwise");
    return NULL;
}

/* The position is worth its best score. */
static ff_error *set_label(const ff_reading *reading, const ff_fields *fields, ff_record *record) {
    const ff_game *game = &record->game;
    const float sign = ff_negates_scores(reading, game->colour) ? -1 : 1;
    int best = 0;
    for (int i = 0; i < fields->score_count; i++) {
        const int move = fields->scores[i].move;
        if (move != FF_NO_MOVE && !ff_board_is_legal(game->board, move))
            return FF_FAIL("the scored move %s is illegal", ff_move_name(move));
        if (sign * fields->scores[i].score > sign * fields->scores[best].score) best = i;
    }
    record->known.empties = ff_board_empties(game->board);
    record->known.score = (game->colour == FF_BLACK ? sign : -sign) * fields->scores[best].score;
    record->known.move = fields->scores[best].move;
    record->known.exact = fields->exact;
    return NULL;
}

ff_error *ff_fields_make_record(ff_lines *lines, const ff_fields *fields, ff_record *record) {
    ff_colour colour = FF_BLACK;
    FF_TRY(settle_side(lines, &fields->board, &colour));
    record->game = ff_game_from(seen_by(&fields->board, colour), colour);
    if (fields->moves.count) return ff_play_moves(lines, &fields->moves, &record->game);
    return fields->score_count ? set_label(lines->reading, fields, record) : NULL;
}
