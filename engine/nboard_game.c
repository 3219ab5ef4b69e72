#include "engine/nboard_game.h"
#include "base/memory.h"
#include "core/notation.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* "[[h:]m:]s", up to the next slash; 0 where it makes no sense. */
static double scan_seconds(const char *text) {
    double total = 0;
    for (char *end = NULL;; text = end + 1) {
        total = 60 * total + strtod(text, &end);
        if (*end != ':') break;
    }
    return total > 0 && total <= FF_MAX_CLOCK_SECONDS ? total : 0;
}

static const char *after_slash(const char *text) {
    const char *slash = strchr(text, '/');
    return slash ? slash + 1 : "";
}

ff_error *ff_nboard_game_move(const char *text, double seconds, ff_game *game,
                              ff_game_clock clocks[2]) {
    int move = FF_NO_MOVE;
    const char *rest = ff_move_scan(text + strspn(text, " "), &move);
    if (!rest || (*rest && !strchr("/ ", *rest))) return FF_FAIL("'%.20s' is not a move", text);
    FF_TRY(ff_game_play(game, move));
    const char *time = after_slash(after_slash(rest));
    ff_game_clock_charge(&clocks[!game->colour], *time ? scan_seconds(time) : seconds);
    return NULL;
}

typedef struct {
    ff_game game;
    ff_game_clock clocks[2];
} record;

static ff_error *read_board(record *out, const char *name, const char *value) {
    (void)name;
    char *squares = NULL;
    if (strtol(value, &squares, 10) != 8) return FF_FAIL("only 8x8 boards can be played");
    ff_board board = {0};
    ff_colour colour = FF_BLACK;
    FF_TRY(ff_board_scan(squares, &board, &colour, &value));
    out->game = ff_game_from(board, colour);
    return NULL;
}

static ff_error *read_type(record *out, const char *name, const char *value) {
    (void)out, (void)name;
    return strchr(value, 'a') ? FF_FAIL("anti games cannot be played") : NULL;
}

static ff_error *read_clock(record *out, const char *name, const char *value) {
    ff_game_clock clock = {.left = scan_seconds(value),
                           .increment = scan_seconds(after_slash(value)),
                           .grace = scan_seconds(after_slash(after_slash(value)))};
    clock.running = clock.left > 0 || clock.increment > 0 || clock.grace > 0;
    if (name[1] != 'W') out->clocks[FF_BLACK] = clock;
    if (name[1] != 'B') out->clocks[FF_WHITE] = clock;
    return NULL;
}

static ff_error *read_move(record *out, const char *name, const char *value) {
    const int before = out->game.count;
    FF_TRY(ff_nboard_game_move(value, 0, &out->game, out->clocks));
    if (out->game.count > before && out->game.colour == (name[0] == 'B' ? FF_BLACK : FF_WHITE))
        return FF_FAIL("%s[%.20s] is out of turn", name, value);
    return NULL;
}

static ff_error *read_property(record *out, const char *name, const char *value) {
    static const struct {
        const char *name;
        ff_error *(*read)(record *out, const char *name, const char *value);
    } properties[] = {{"BO", read_board}, {"TY", read_type}, {"TI", read_clock}, {"TB", read_clock},
                      {"TW", read_clock}, {"B", read_move},  {"W", read_move}};
    for (size_t i = 0; i < FF_COUNT(properties); i++)
        if (strcmp(name, properties[i].name) == 0) return properties[i].read(out, name, value);
    return NULL;
}

ff_error *ff_nboard_game_parse(const char *text, ff_game *game, ff_game_clock clocks[2]) {
    text = strstr(text, "(;");
    if (!text) return FF_FAIL("a GGF game begins with '(;'");
    record read = {.game = ff_game_from(FF_START, FF_BLACK)};
    for (text += 2; *(text += strspn(text, " ")) != ';';) {
        char name[8] = "", value[256];
        for (size_t i = 0; isalnum((unsigned char)*text); i++, text++)
            if (i + 1 < sizeof name) name[i] = (char)toupper((unsigned char)*text);
        const char *end = strchr(text, ']');
        if (*text != '[' || !end) return FF_FAIL("the GGF game is damaged or cut short");
        snprintf(value, sizeof value, "%.*s", (int)(end - text - 1), text + 1);
        FF_TRY(read_property(&read, name, value));
        text = end + 1;
    }
    *game = read.game;
    memcpy(clocks, read.clocks, sizeof read.clocks);
    return NULL;
}
