/* Othello PGN: [Name "value"] lines, then numbered moves. Finished games are scored from the
 * board, since the Result tag means different things on different sites. */
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
enum {
    XOT_PLIES = 8,
    TAG_MAX = 1024,  /* how far to look for a tag's closing quote */
    QUOTED_BYTES = 9 /* of a word that is no move, in the message */
};

typedef struct {
    ff_source *source;
    ff_record *record;
    ff_error *fault; /* the first; the rest of the game is then passed over */
    bool has_event, has_moves, other, finished, in_comment;
    int open_variations;
} pgn_game;

static size_t tag_name_length(const char *line) {
    size_t length = 0;
    while (line[0] == '[' && (isalnum((unsigned char)line[1 + length]) || line[1 + length] == '_'))
        length++;
    return length;
}

static ff_error *recognise(ff_source *source, void *state, char *line, bool *recognised) {
    (void)source;
    (void)state;
    line += strspn(line, " \t");
    const size_t length = tag_name_length(line);
    *recognised = length && strchr(line + length, '"') && strchr(line, ']');
    return NULL;
}

static void blame(pgn_game *game, ff_error *error) {
    if (!error) return;
    game->fault = error;
    game->record->line = game->source->line;
}

/* Edax writes a FEN, and others the 64 squares. */
static ff_error *read_start(pgn_game *game, const char *value) {
    ff_written_board board;
    const char *start = ff_find_board(value), *rest = NULL;
    FF_TRY(start ? ff_scan_board(start, &board, &rest) : ff_scan_fen(value, &board, &rest));
    return ff_start_at_board(game->source, &board, game->record);
}

static bool is_tag(const char *text, const char *name) {
    return tag_name_length(text) == strlen(name) && strncasecmp(text + 1, name, strlen(name)) == 0;
}

static bool names_other_game(const char *value) {
    const char *number = strpbrk(value, DIGITS);
    return strcasestr(value, "anti") || strcasestr(value, "reversed") ||
           (number && (*number != '8' || isdigit((unsigned char)number[1])));
}

/* Black's is first, as in "47-17", "1-0" and "1/2-1/2". */
static void read_result(const char *text, ff_game_tags *tags) {
    const char *dash = strchr(text, '-');
    if (!dash || !isdigit((unsigned char)*text)) return;
    tags->margin = (float)(strtol(text, NULL, 10) - strtol(dash + 1, NULL, 10));
    if (!tags->ending) tags->ending = FF_GGF_PLAYED_OUT;
}

static void read_about(const char *tag, const char *value, ff_game_tags *tags) {
    if (is_tag(tag, "Black")) ff_tag_copy(tags->names[FF_BLACK], value, strlen(value));
    if (is_tag(tag, "White")) ff_tag_copy(tags->names[FF_WHITE], value, strlen(value));
    if (is_tag(tag, "Date")) ff_tag_copy(tags->date, value, strlen(value));
    if (is_tag(tag, "Time")) ff_tag_copy(tags->time, value, strlen(value));
    if (is_tag(tag, "Event")) ff_tag_copy(tags->event, value, strlen(value));
    if (is_tag(tag, "Round")) ff_tag_copy(tags->round, value, strlen(value));
    if (is_tag(tag, "Result")) read_result(value, tags);
    if (is_tag(tag, "Variant") && strcasecmp(value, "xot") == 0) tags->opening_plies = XOT_PLIES;
}

/* Returns the text after the tag. */
static char *read_tag(pgn_game *game, char *text) {
    char *value = text + 1 + tag_name_length(text);
    char *end = memmem(value, strnlen(value, TAG_MAX), "\"]", 2);
    if (!end) end = strchrnul(value, ']');
    char *after = end + strspn(end, "\"]");
    *end = '\0';
    value += strspn(value, " \t\"");
    read_about(text, value, &game->record->tags);
    game->has_event |= is_tag(text, "Event");
    if (is_tag(text, "Variant") || is_tag(text, "Size") || is_tag(text, "BoardSize"))
        game->other |= names_other_game(value);
    const bool may_be_start =
        is_tag(text, "Setup") || is_tag(text, "Board") || is_tag(text, "Position");
    const bool start = is_tag(text, "FEN") || (may_be_start && ff_find_board(value));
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
static char *read_other_word(pgn_game *game, char *text) {
    const size_t result = result_length(text), digits = strspn(text, DIGITS);
    game->finished = result > 0;
    if (result || digits) return text + (result ? result : digits);
    if (strchr(".,-)!?$", *text)) return text + 1;
    game->has_moves = true;
    const size_t length = 1 + strcspn(text + 1, " \t{");
    if (!game->fault && !game->other)
        blame(game, FF_FAIL("move %d: '%.*s' is not a move; write squares such as f5",
                            ff_game_next_number(&game->record->game),
                            length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, text));
    return text + length;
}

/* Reads one word or mark of the moves, and returns the text after it. */
static char *read_word(pgn_game *game, char *text) {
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
    if (!game->fault && !game->other)
        blame(game, ff_play_all(&game->record->game, &(uint8_t){(uint8_t)move}, 1));
    return text + (after - text);
}

/* Returns what belongs to the next game, or NULL once the line is used up. */
static char *read_line(pgn_game *game, char *text) {
    if (game->in_comment && strncasecmp(text, "[Event ", strlen("[Event ")) == 0) return text;
    if (!game->in_comment && ff_is_comment(text)) return NULL;
    while (!game->finished && *(text += strspn(text, " \t\f\v"))) {
        if (game->in_comment) {
            text = strchrnul(text, '}');
            game->in_comment = !*text;
            if (*text) text++;
            continue;
        }
        if (*text == ';' || *text == '#') return NULL;
        const bool tag = tag_name_length(text) > 0;
        if (tag && (game->has_moves || (game->has_event && is_tag(text, "Event")))) return text;
        if (!game->record->line) game->record->line = game->source->line;
        text = tag ? read_tag(game, text) : read_word(game, text);
    }
    return game->finished ? text : NULL;
}

static ff_error *read_game(pgn_game *game, bool *file_ended) {
    ff_source *source = game->source;
    do {
        char *line = NULL;
        ff_error *error = ff_source_line(source, &line);
        if (error) {
            ff_error_free(game->fault);
            return error;
        }
        *file_ended = !line;
        if (line) source->rest = read_line(game, line);
    } while (!*file_ended && !source->rest);
    if (game->fault && !game->other) return game->fault;
    ff_error_free(game->fault);
    return game->in_comment || game->open_variations ? FF_FAIL("a { or ( is never closed") : NULL;
}

static ff_error *next(ff_source *source, void *state, ff_record *record, ff_found *found) {
    (void)state;
    for (bool file_ended = false; !file_ended; *record = ff_blank_record()) {
        pgn_game game = {.source = source, .record = record};
        FF_TRY(read_game(&game, &file_ended));
        if (game.has_moves || !ff_board_equal(record->game.start, FF_START)) {
            *found = game.other ? FF_FOUND_OTHER_GAME : FF_FOUND_RECORD;
            break;
        }
        if (record->line && !source->moveless_games.count++)
            source->moveless_games.first_line = record->line;
    }
    return NULL;
}

static const char *name(const void *state) {
    (void)state;
    return "PGN";
}

const ff_record_format ff_pgn_format = {.recognise = recognise, .next = next, .name = name};
