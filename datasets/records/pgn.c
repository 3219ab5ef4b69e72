/* Othello PGN:  game = { "[" name value "]" } { number | move | comment | variation } [result]
 * A finished game is scored from its board, since sites disagree on what Result means. */
#include "base/memory.h"
#include "base/text/plain.h"
#include "core/notation.h"
#include "datasets/records/fields.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <strings.h>

#define DIGITS "0123456789"
enum { XOT_PLIES = 8, QUOTED_BYTES = 9 /* of a word that is no move, in the message */ };

typedef struct {
    const char *at; /* within the current line; NULL once that is used up */
    char *plain;    /* that line, if it had to be made plain */
} pgn_file;

typedef struct {
    ff_lines *lines;
    ff_record *record;
    ff_error *fault; /* the first; the rest of the game is then passed over */
    ff_ggf_ending termination;
    bool has_event, has_moves, other, finished, in_comment;
    int open_variations;
} pgn_game;

static size_t tag_name_length(const char *line) {
    size_t length = 0;
    while (line[0] == '[' && (isalnum((unsigned char)line[1 + length]) || line[1 + length] == '_'))
        length++;
    return length;
}

static bool is_tag(const char *text, const char *name) {
    const size_t length = strlen(name);
    return strncasecmp(text + 1, name, length) == 0 && tag_name_length(text) == length;
}

static ff_error *recognise(ff_lines *lines, void *state, const char *line, bool *recognised) {
    (void)lines;
    (void)state;
    line += strspn(line, " \t");
    const size_t length = tag_name_length(line);
    *recognised = length && strchr(line + length, '"') && strchr(line, ']');
    return NULL;
}

static void blame(pgn_game *game, ff_error *error) {
    if (!error) return;
    game->fault = error;
    game->record->line = game->lines->number;
}

/* Edax writes a FEN, and others the 64 squares. What follows the side to move is chess's. */
static ff_error *read_start(pgn_game *game, const char *value) {
    const char *text = ff_find_board(value);
    if (!text) return FF_FAIL("the FEN needs 8 rows of p, P and digits, then b or w");
    ff_fields fields;
    ff_fields_clear(&fields);
    FF_TRY(ff_scan_board(game->lines, &text, &fields.board));
    ff_side *side = &fields.board.side;
    side->stated |= ff_scan_colour(text + strspn(text, " "), &side->colour) != NULL;
    return ff_fields_make_record(game->lines, &fields, game->record);
}

/* `word` is in lower case. */
static bool mentions(const char *value, const char *word) {
    for (; *value; value++)
        if (strncasecmp(value, word, strlen(word)) == 0) return true;
    return false;
}

static bool names_other_game(const char *value) {
    const char *number = strpbrk(value, DIGITS);
    return mentions(value, "anti") || mentions(value, "reversed") ||
           (number && (*number != '8' || isdigit((unsigned char)number[1])));
}

static ff_ggf_ending ending_of(const char *termination) {
    if (mentions(termination, "time")) return FF_GGF_OUT_OF_TIME;
    if (mentions(termination, "resign")) return FF_GGF_RESIGNED;
    if (mentions(termination, "agree") || mentions(termination, "adjudicat")) return FF_GGF_AGREED;
    const bool forfeit = mentions(termination, "forfeit") || mentions(termination, "abandon") ||
                         mentions(termination, "infraction");
    return forfeit ? FF_GGF_FORFEITED : FF_GGF_NO_RESULT;
}

/* Black's share is first, as in "47-17", "1-0" and "1/2-1/2". A star is an unfinished game. */
static void read_result(const char *text, ff_game_tags *tags) {
    if (ff_tags_have_result(tags)) return;
    const char *dash = isdigit((unsigned char)*text) ? strchr(text, '-') : NULL;
    tags->ending = dash ? FF_GGF_PLAYED_OUT : FF_GGF_UNFINISHED;
    if (dash) tags->margin = (float)strtol(text, NULL, 10) - (float)strtol(dash + 1, NULL, 10);
}

static void read_about(pgn_game *game, const char *tag, const char *value) {
    ff_game_tags *tags = &game->record->tags;
    const struct {
        const char *name;
        char *text;
    } texts[] = {{"Black", tags->names[FF_BLACK]},
                 {"White", tags->names[FF_WHITE]},
                 {"Event", tags->event},
                 {"Round", tags->round},
                 {"Date", tags->date},
                 {"Time", tags->time}};
    for (size_t i = 0; i < FF_COUNT(texts); i++)
        if (is_tag(tag, texts[i].name)) ff_tag_copy(texts[i].text, value, strlen(value));
    if (is_tag(tag, "Result")) read_result(value, tags);
    if (is_tag(tag, "Variant") && mentions(value, "xot")) tags->opening_plies = XOT_PLIES;
    if (!is_tag(tag, "Termination")) return;
    game->termination = ending_of(value);
    if (game->termination == FF_GGF_FORFEITED) ff_tag_copy(tags->forfeit, value, strlen(value));
}

/* Copies a value in quotes, with its escapes, or a bare one. Returns the text after the tag. */
static const char *scan_value(const char *text, char value[2 * FF_TAG_TEXT]) {
    text += strspn(text, " \t");
    const bool quoted = *text == '"';
    size_t length = 0;
    for (text += quoted; *text; text++) {
        if (quoted ? *text == '"' && text[1 + strspn(text + 1, " ")] == ']' : *text == ']') break;
        if (*text == '\\' && (text[1] == '\\' || (text[1] == '"' && text[2] != ']'))) text++;
        if (length + 1 < 2 * FF_TAG_TEXT) value[length++] = *text;
    }
    value[length] = '\0';
    text += strcspn(text, "]");
    return text + (*text == ']');
}

/* Returns the text after the tag. */
static const char *read_tag(pgn_game *game, const char *tag) {
    char value[2 * FF_TAG_TEXT];
    const char *after = scan_value(tag + 1 + tag_name_length(tag), value);
    read_about(game, tag, value);
    game->has_event |= is_tag(tag, "Event");
    if (is_tag(tag, "Variant") || is_tag(tag, "Size") || is_tag(tag, "BoardSize"))
        game->other |= names_other_game(value);
    const bool may_be_start =
        is_tag(tag, "Setup") || is_tag(tag, "Board") || is_tag(tag, "Position");
    const bool start = is_tag(tag, "FEN") || (may_be_start && ff_find_board(value));
    if (start && !game->fault) blame(game, read_start(game, value));
    return after;
}

/* The length of a result such as 47-17, 1/2-1/2 or a star, or 0. */
static size_t result_length(const char *text) {
    if (*text == '*') return 1;
    const size_t black = strspn(text, DIGITS "/");
    if (!black || text[black] != '-') return 0;
    const size_t white = strspn(text + black + 1, DIGITS "/");
    return white ? black + 1 + white : 0;
}

/* Reads what is no move: a result, a number, a mark or a fault. Returns the text after it. */
static const char *read_other_word(pgn_game *game, const char *text) {
    const size_t result = result_length(text), digits = strspn(text, DIGITS);
    game->finished = result > 0;
    if (result) read_result(text, &game->record->tags);
    if (result || digits) return text + (result ? result : digits);
    if (strchr(".,-)!?$`", *text)) return text + 1;
    game->has_moves = true;
    const size_t length = 1 + strcspn(text + 1, " \t{");
    if (!game->fault && !game->other)
        blame(game, FF_FAIL("move %d: '%.*s' is not a move; write squares such as f5",
                            ff_game_next_number(&game->record->game),
                            length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, text));
    return text + length;
}

/* Reads one word or mark of the moves, and returns the text after it. */
static const char *read_word(pgn_game *game, const char *text) {
    game->in_comment = *text == '{';
    if (*text == '(') game->open_variations++;
    if (*text == ')' && game->open_variations) game->open_variations--;
    if (game->open_variations || game->in_comment) return text + 1;
    int move = FF_NO_MOVE;
    const bool may_be_move = !isdigit((unsigned char)*text) && *text != '.';
    const bool marked = *text == 'X' || *text == 'O'; /* a drawn disc arrives as that */
    const char *after = may_be_move ? ff_move_scan(text + marked, &move) : NULL;
    if (!after) return read_other_word(game, text);
    game->has_moves = true;
    if (!game->fault && !game->other) blame(game, ff_game_play(&game->record->game, move));
    return after;
}

/* A game with no moves ends where the next repeats a tag. */
static bool begins_next_game(const pgn_game *game, const char *tag) {
    return game->has_moves || (game->has_event && is_tag(tag, "Event")) ||
           (*game->record->tags.names[FF_BLACK] && is_tag(tag, "Black")) ||
           (*game->record->tags.names[FF_WHITE] && is_tag(tag, "White"));
}

/* Returns what belongs to the next game, or NULL once the line is used up. */
static const char *read_line(pgn_game *game, const char *text) {
    if (game->in_comment && strncasecmp(text, "[Event ", strlen("[Event ")) == 0) return text;
    while (!game->finished && *(text += strspn(text, " \t\f\v"))) {
        if (game->in_comment) {
            text += strcspn(text, "}");
            game->in_comment = !*text;
            if (*text) text++;
            continue;
        }
        if (strchr(";#%", *text) || strncmp(text, "//", 2) == 0) return NULL;
        const bool tag = tag_name_length(text) > 0;
        if (tag && begins_next_game(game, text)) return text;
        if (!game->record->line) game->record->line = game->lines->number;
        text = tag ? read_tag(game, text) : read_word(game, text);
    }
    return game->finished ? text : NULL;
}

/* A tag keeps its text as it is written, unless its quotes are typeset. */
static ff_error *next_line(ff_lines *lines, pgn_file *self) {
    FF_TRY(ff_lines_next(lines, &self->at));
    if (!self->at || ff_is_ascii(self->at) || (*self->at == '[' && strchr(self->at, '"')))
        return NULL;
    free(self->plain);
    self->at = self->plain = ff_plain_record_text(self->at);
    return self->plain ? NULL : ff_lines_fatal(lines, FF_NO_MEMORY());
}

static ff_error *read_game(pgn_file *self, pgn_game *game, bool *file_ended) {
    do {
        ff_error *error = self->at ? NULL : next_line(game->lines, self);
        if (error) {
            ff_error_free(game->fault);
            return error;
        }
        *file_ended = !self->at;
        if (self->at) self->at = read_line(game, self->at);
    } while (!*file_ended && !self->at);
    if (game->fault && !game->other) return game->fault;
    ff_error_free(game->fault);
    return game->in_comment || game->open_variations ? FF_FAIL("a { or ( is never closed") : NULL;
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    for (bool file_ended = false; !file_ended; ff_record_clear(record)) {
        pgn_game game = {.lines = lines, .record = record};
        FF_TRY(read_game(state, &game, &file_ended));
        ff_game_tags *tags = &record->tags;
        if (game.termination && ff_tags_have_result(tags)) tags->ending = game.termination;
        if (tags->opening_plies > record->game.count) tags->opening_plies = record->game.count;
        const bool result_alone = lines->reading->results_alone && ff_tags_have_result(tags);
        if (game.has_moves || result_alone || !ff_board_equal(record->game.start, FF_START)) {
            *found = game.other ? FF_FOUND_OTHER_GAME : FF_FOUND_RECORD;
            break;
        }
        if (record->line) ff_leave_out(&lines->moveless_games, record->line);
    }
    return NULL;
}

static const char *name(const void *state) {
    (void)state;
    return "PGN";
}

static void close_pgn(void *state) {
    free(((pgn_file *)state)->plain);
}

const ff_record_format ff_pgn_format = {.state_bytes = sizeof(pgn_file),
                                        .recognise = recognise,
                                        .next = next,
                                        .name = name,
                                        .close = close_pgn};
