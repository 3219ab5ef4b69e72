/* Othello PGN: [Name "value"] lines, then numbered moves. Finished games are scored from the
 * board, since the Result tag means different things on different sites. */
#include "core/notation.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
enum { TAG_MAX = 1024 }; /* how far to look for a tag's closing quote */

typedef struct {
    ff_record *record;
    uint64_t line;
    ff_error *fault; /* the first; the rest of the game is then passed over */
    bool has_event, has_moves, other, finished, in_comment;
    int variations;
} pgn_game;

static size_t tag_name_length(const char *line) {
    size_t length = 0;
    while (line[0] == '[' && (isalnum((unsigned char)line[1 + length]) || line[1 + length] == '_'))
        length++;
    return length;
}

bool ff_pgn_recognise(ff_source *source, const char *line) {
    (void)source;
    line += strspn(line, " \t");
    const size_t length = tag_name_length(line);
    return length && strpbrk(line + length, "\"\xe2") && strchr(line, ']');
}

static void blame(pgn_game *game, ff_error *error) {
    if (!error) return;
    game->fault = error;
    game->record->line = game->line;
}

/* Row 8 comes first; p is Black and P is White. */
static ff_error *read_fen(const char *text, ff_game *game) {
    uint64_t discs[2] = {0};
    int square = 0;
    for (; square < 64 && *text; text++) {
        if (*text == 'p' || *text == 'P')
            discs[*text == 'P'] |= (uint64_t)1 << (square++ ^ 56);
        else if (*text >= '1' && *text <= '8' - square % 8)
            square += *text - '0';
        else if (*text != '/' || square % 8)
            break;
    }
    const int side = tolower((unsigned char)text[strspn(text, " ")]);
    if (square != 64 || (side != 'b' && side != 'w'))
        return FF_FAIL("the FEN tag needs 8 rows of p, P and digits, then b or w");
    const bool white = side == 'w';
    *game = ff_game_from((ff_board){discs[white], discs[!white]}, white ? FF_WHITE : FF_BLACK);
    return NULL;
}

static bool is_tag(const char *text, const char *name) {
    return tag_name_length(text) == strlen(name) && strncasecmp(text + 1, name, strlen(name)) == 0;
}

static bool names_other_game(const char *value) {
    const char *number = strpbrk(value, DIGITS);
    return strcasestr(value, "anti") || strcasestr(value, "reversed") ||
           (number && (*number != '8' || isdigit((unsigned char)number[1])));
}

/* Returns the text after the tag. */
static char *read_tag(pgn_game *game, char *text) {
    char *value = text + 1 + tag_name_length(text);
    char *end = memmem(value, strnlen(value, TAG_MAX), "\"]", 2);
    if (!end) end = strchrnul(value, ']');
    char *after = end + strspn(end, "\"]");
    *end = '\0';
    value += strspn(value, " \t\"");
    game->has_event |= is_tag(text, "Event");
    if (is_tag(text, "Variant") || is_tag(text, "Size") || is_tag(text, "BoardSize"))
        game->other |= names_other_game(value);
    if (is_tag(text, "FEN") && !game->fault) blame(game, read_fen(value, &game->record->game));
    return after;
}

/* The length of a result such as 47-17, 1/2-1/2 or a star, or 0. */
static size_t result_length(const char *text) {
    if (*text == '*') return 1;
    const size_t black = strspn(text, DIGITS "/\u00bd");
    if (!black || text[black] != '-') return 0;
    const size_t white = strspn(text + black + 1, DIGITS "/\u00bd");
    return white ? black + 1 + white : 0;
}

/* Reads one word or mark of the moves, and returns the text after it. */
static char *read_word(pgn_game *game, char *text) {
    game->in_comment = *text == '{';
    game->variations += (*text == '(') - (*text == ')' && game->variations);
    if (game->variations || game->in_comment) return text + 1;
    int move = 0;
    const char *after = ff_move_scan(text, &move);
    const size_t result = result_length(text), digits = strspn(text, DIGITS);
    game->finished = result > 0;
    if (result || digits) return text + (result ? result : digits);
    if (!after && strchr(".,-)!?$", *text)) return text + 1;
    game->has_moves = true;
    const size_t length = after ? (size_t)(after - text) : 1 + strcspn(text + 1, " \t{");
    if (game->fault || game->other) return text + length;
    blame(game, after ? ff_game_play(&game->record->game, move)
                      : FF_FAIL("move %d: '%.*s' is not a move; write squares such as f5",
                                ff_next_move_number(&game->record->game),
                                length < 9 ? (int)length : 9, text));
    return text + length;
}

/* Returns what belongs to the next game, or NULL once the line is used up. */
static char *read_line(pgn_game *game, char *text) {
    if (game->in_comment && strncasecmp(text, "[Event ", 7) == 0) return text;
    if (!game->in_comment && ff_is_comment(text)) return NULL;
    while (!game->finished && *(text += strspn(text, " \t\f\v"))) {
        if (game->in_comment) {
            text = strchrnul(text, '}');
            game->in_comment = !*text;
            text += *text != '\0';
            continue;
        }
        if (*text == ';' || *text == '#') return NULL;
        const bool tag = tag_name_length(text) > 0;
        if (tag && (game->has_moves || (game->has_event && is_tag(text, "Event")))) return text;
        if (!game->record->line) game->record->line = game->line;
        text = tag ? read_tag(game, text) : read_word(game, text);
    }
    return game->finished ? text : NULL;
}

static ff_error *read_game(ff_source *source, pgn_game *game, bool *ended) {
    while (!*ended) {
        char *line = NULL;
        ff_error *error = ff_source_line(source, &line);
        if (error) {
            ff_error_free(game->fault);
            return error;
        }
        *ended = !line;
        game->line = ff_text_line_number(source->text);
        if (line && (source->rest = read_line(game, line))) break;
    }
    if (game->fault && !game->other) return game->fault;
    ff_error_free(game->fault);
    return game->in_comment || game->variations ? FF_FAIL("a { or ( is never closed") : NULL;
}

ff_error *ff_pgn_next(ff_source *source, ff_record *record, ff_found *found) {
    const ff_record blank = *record;
    for (bool ended = false; !ended; *record = blank) { /* games without moves are passed over */
        pgn_game game = {.record = record};
        FF_TRY(read_game(source, &game, &ended));
        if (!game.has_moves && ff_board_equal(record->game.start, FF_START)) continue;
        *found = game.other ? FF_FOUND_OTHER_GAME : FF_FOUND_RECORD;
        break;
    }
    return NULL;
}
