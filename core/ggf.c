/* Reading GGF:  game = "(;" { NAME "[" value "]" } ";)"  where a value ends at the first "]". */
#include "core/ggf.h"
#include "core/notation.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { SECONDS_PER_MINUTE = 60, BOARD_SIDE = 8, QUOTED_BYTES = 12 };

/* Neither text ends with a NUL: the name ends at its "[", and the value at its "]". */
typedef struct {
    const char *name, *value;
    size_t name_length, length;
} property;

typedef struct {
    ff_ggf_game *out;
    bool has_own_clock[2]; /* TB and TW outrank TI, in whichever order they come */
} parser;

static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

/* Reads digits and perhaps a fraction, and moves `text` past them. An archive has a number with
 * each move, and strtod would take most of the time to read it. It also depends on the locale. */
static double scan_decimal(const char **text) {
    double digits = 0, divisor = 1;
    const char *at = *text;
    for (; isdigit((unsigned char)*at); at++) digits = 10 * digits + (*at - '0');
    if (*at == '.') {
        for (at++; isdigit((unsigned char)*at); at++) {
            digits = 10 * digits + (*at - '0');
            divisor *= 10;
        }
    }
    *text = at;
    return digits / divisor;
}

/* "[[h:]m:]s"; 0 where it makes no sense. */
static double seconds_of(const char *text) {
    text = skip_space(text);
    double total = scan_decimal(&text);
    while (*text == ':') {
        text++;
        total = SECONDS_PER_MINUTE * total + scan_decimal(&text);
    }
    return total <= FF_GGF_MAX_SECONDS ? total : 0;
}

static bool ends_value(char c) {
    return !c || c == ']';
}

/* What follows the value's next slash; without one, the value's end. */
static const char *after_slash(const char *text) {
    while (!ends_value(*text) && *text != '/') text++;
    return text + (*text == '/');
}

ff_error *ff_ggf_parse_move(const char *text, int *move, double *seconds) {
    const char *rest = ff_move_scan(skip_space(text), move);
    if (!rest || !(ends_value(*rest) || *rest == '/' || isspace((unsigned char)*rest))) {
        const size_t length = strcspn(text, "]");
        return FF_FAIL("'%.*s' is not a move", length < QUOTED_BYTES ? (int)length : QUOTED_BYTES,
                       text);
    }
    const char *time = after_slash(after_slash(rest));
    if (seconds && !ends_value(*time)) *seconds = seconds_of(time);
    return NULL;
}

/* `name` is two capitals, as every name that is read here is, but for the moves. */
static bool is_named(const property *item, const char *name) {
    return item->name_length == 2 && toupper((unsigned char)item->name[0]) == name[0] &&
           toupper((unsigned char)item->name[1]) == name[1];
}

/* The value after `prefix`, or NULL if it begins otherwise. */
static const char *after_prefix(const property *item, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncasecmp(item->value, prefix, length) == 0 ? item->value + length : NULL;
}

/* Of a type such as "s8r20", or of a board. */
static bool names_other_size(const char *text) {
    text += strspn(text, "sS");
    return isdigit((unsigned char)*text) && scan_decimal(&text) != BOARD_SIDE;
}

static bool names_other_game(const property *item) {
    if (is_named(item, "GM"))
        return !after_prefix(item, "othello") && !after_prefix(item, "reversi");
    if (is_named(item, "BO")) return names_other_size(item->value);
    if (!is_named(item, "TY")) return false;
    const bool anti = strcspn(item->value, "aA]") < item->length;
    return anti || names_other_size(item->value);
}

static ff_error *read_start(const char *text, ff_game *game) {
    if (game->count) return FF_FAIL("BO comes after the first move");
    ff_board board = {0};
    ff_colour colour = FF_BLACK;
    ff_error *error = ff_board_scan(text + (*text == '8'), &board, &colour, &text);
    if (error) return FF_WRAP(error, "BO");
    *game = ff_game_from(board, colour);
    return NULL;
}

static ff_error *read_move(const char *text, ff_colour colour, ff_ggf_game *out) {
    int move = FF_NO_MOVE;
    double seconds = 0;
    ff_error *error = ff_ggf_parse_move(text, &move, &seconds);
    if (error) return FF_WRAP(error, "move %d", ff_game_next_number(&out->game));
    const int plies_before = out->game.count;
    FF_TRY(ff_game_play_as(&out->game, colour, move));
    if (out->game.count > plies_before) out->seconds[out->game.count - 1] = seconds;
    return NULL;
}

/* "+2.000", "-64:r" or "?". */
static void read_result(const char *text, ff_game_tags *tags) {
    const double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    tags->ending = FF_GGF_UNFINISHED;
    if (!isdigit((unsigned char)*text)) return;
    tags->margin = (float)(sign * scan_decimal(&text));
    switch (*text == ':' ? tolower((unsigned char)text[1]) : 0) {
    case 'r':
        tags->ending = FF_GGF_RESIGNED;
        break;
    case 't':
        tags->ending = FF_GGF_OUT_OF_TIME;
        break;
    case 'l':
        tags->ending = FF_GGF_FORFEITED;
        break;
    case 's':
        tags->ending = FF_GGF_AGREED;
        break;
    default:
        tags->ending = FF_GGF_PLAYED_OUT;
    }
}

static void read_comment(const property *item, ff_game_tags *tags) {
    const char *cause = after_prefix(item, FF_GGF_FORFEIT_COMMENT);
    if (cause) ff_tag_copy(tags->forfeit, cause, strcspn(cause, "]"));
    const char *number = after_prefix(item, FF_GGF_OPENING_COMMENT);
    if (!number) return;
    const double plies = scan_decimal(&number);
    tags->opening_plies = plies < FF_MAX_PLIES ? (int)plies : FF_MAX_PLIES;
}

/* "initial/increment/extension" */
static ff_ggf_clock clock_of(const char *text) {
    return (ff_ggf_clock){.seconds = seconds_of(text),
                          .increment = seconds_of(after_slash(text)),
                          .grace = seconds_of(after_slash(after_slash(text)))};
}

static void read_players_property(parser *self, const property *item, ff_colour colour) {
    if (is_named(item, colour == FF_BLACK ? "PB" : "PW"))
        ff_tag_copy(self->out->tags.names[colour], item->value, item->length);
    const bool own_clock = is_named(item, colour == FF_BLACK ? "TB" : "TW");
    if (own_clock || (is_named(item, "TI") && !self->has_own_clock[colour]))
        self->out->clocks[colour] = clock_of(item->value);
    self->has_own_clock[colour] |= own_clock;
}

/* A property that is not known here is passed over, as the format asks. */
static ff_error *read_property(parser *self, const property *item) {
    ff_ggf_game *out = self->out;
    if (out->other_game) return NULL;
    const int letter = item->name_length == 1 ? toupper((unsigned char)*item->name) : 0;
    if (letter == 'B' || letter == 'W')
        return read_move(item->value, letter == 'B' ? FF_BLACK : FF_WHITE, out);
    out->other_game = names_other_game(item);
    if (out->other_game) return NULL;
    if (is_named(item, "BO")) return read_start(item->value, &out->game);
    if (is_named(item, "RE")) read_result(item->value, &out->tags);
    if (is_named(item, "CO")) read_comment(item, &out->tags);
    if (is_named(item, "PC")) ff_tag_copy(out->tags.event, item->value, item->length);
    if (is_named(item, "DT")) ff_tag_copy(out->tags.date, item->value, item->length);
    read_players_property(self, item, FF_BLACK);
    read_players_property(self, item, FF_WHITE);
    return NULL;
}

/* Returns the text after the property, or NULL if there is no whole one. */
static const char *scan_property(const char *text, property *item) {
    item->name = text;
    while (isalnum((unsigned char)*text)) text++;
    item->name_length = (size_t)(text - item->name);
    text = skip_space(text);
    if (*text != '[') return NULL;
    item->value = skip_space(text + 1);
    const char *end = strchr(item->value, ']');
    if (!end) return NULL;
    /* Some programs write a name as it is, brackets and all. */
    while (item->name_length > 1 && end[1 + strcspn(end + 1, "[];)")] == ']')
        end = strchr(end + 1, ']');
    item->length = (size_t)(end - item->value);
    while (item->length && isspace((unsigned char)item->value[item->length - 1])) item->length--;
    return end + 1;
}

/* GGF has no mark for a forfeit, so one is a resignation with a comment that gives the cause. */
static void settle_tags(ff_game_tags *tags, const ff_game *game) {
    if (tags->ending == FF_GGF_RESIGNED && *tags->forfeit) tags->ending = FF_GGF_FORFEITED;
    if (tags->opening_plies > game->count) tags->opening_plies = game->count;
}

ff_error *ff_ggf_scan(const char **text, ff_ggf_game *out) {
    *out = (ff_ggf_game){.game = ff_game_from(FF_START, FF_BLACK)};
    parser self = {.out = out};
    for (const char *at = *text + 1;;) {
        while (*at == ';' || isspace((unsigned char)*at)) at++;
        *text = at;
        if (*at == ')') break;
        property item;
        at = scan_property(at, &item);
        if (!at && !strchr(*text, ')')) return FF_FAIL("the game is cut short: it has no ';)'");
        if (!at) return FF_FAIL("'%.*s' is no property, such as B[f5]", QUOTED_BYTES, *text);
        FF_TRY(read_property(&self, &item));
    }
    ++*text;
    settle_tags(&out->tags, &out->game);
    return NULL;
}

ff_error *ff_ggf_parse(const char *text, ff_ggf_game *out) {
    text = strstr(text, "(;");
    if (!text) return FF_FAIL("a GGF game begins with '(;'");
    FF_TRY(ff_ggf_scan(&text, out));
    return out->other_game ? FF_FAIL("only 8x8 games that are not anti can be played") : NULL;
}
