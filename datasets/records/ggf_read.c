/* The properties of a GGF game. RE is not read: komi and resignations make it no label. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/ggf.h"
#include "datasets/records/tree.h"
#include <ctype.h>
#include <string.h>

enum { SECONDS_PER_MINUTE = 60 };

/* Of a type such as "s8r20", or of a board. */
static bool names_other_size(const char *text) {
    const char *number = text + strspn(text, "sS ");
    return isdigit((unsigned char)*number) && strtol(number, NULL, 10) != 8;
}

bool ff_ggf_is_other(const ff_tree *tree) {
    const char *game = ff_tree_value(tree, "GM");
    const char *type = ff_tree_value(tree, "TY");
    const char *board = ff_tree_value(tree, "BO");
    if (game && strcasecmp(game, "othello") != 0 && strcasecmp(game, "reversi") != 0) return true;
    if (type && (names_other_size(type) || strpbrk(type, "aA"))) return true;
    return board && names_other_size(board);
}

/* "[[h:]m:]s", up to the next slash; 0 where it makes no sense. */
static double scan_seconds(const char *text) {
    char *end = NULL;
    double total = strtod(text, &end);
    while (*end == ':') total = SECONDS_PER_MINUTE * total + strtod(end + 1, &end);
    return total > 0 && total <= FF_GGF_MAX_SECONDS ? total : 0;
}

static const char *after_slash(const char *text) {
    const char *slash = strchr(text, '/');
    return slash ? slash + 1 : "";
}

ff_error *ff_ggf_parse_move(const char *text, int *move, double *seconds) {
    const char *rest = ff_move_scan(text + strspn(text, " "), move);
    if (!rest || (*rest && *rest != '/' && *rest != ' '))
        return FF_FAIL("'%.12s' is not a move", text);
    const char *time = after_slash(after_slash(rest));
    if (seconds && *time) *seconds = scan_seconds(time);
    return NULL;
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

ff_error *ff_ggf_apply(const ff_property *property, ff_game *game) {
    if (strcmp(property->name, "BO") == 0) return read_start(property->value, game);
    if (!ff_property_is_move(property)) return NULL;
    int move = FF_NO_MOVE;
    ff_error *error = ff_ggf_parse_move(property->value, &move, NULL);
    if (error) return FF_WRAP(error, "move %d", ff_next_move_number(game));
    return ff_play_as(game, ff_property_colour(property), move);
}

/* A colour's own clock, or else the one for both. */
static ff_ggf_clock clock_of(const ff_tree *tree, const char *own_name) {
    const char *text = ff_tree_value(tree, own_name);
    if (!text) text = ff_tree_value(tree, "TI");
    if (!text) return (ff_ggf_clock){0};
    return (ff_ggf_clock){.seconds = scan_seconds(text),
                          .increment = scan_seconds(after_slash(text)),
                          .grace = scan_seconds(after_slash(after_slash(text)))};
}

ff_error *ff_ggf_parse(const char *text, ff_ggf_game *out) {
    text = strstr(text, "(;");
    if (!text) return FF_FAIL("a GGF game begins with '(;'");
    FF_SCOPED ff_tree *tree = FF_OWN(malloc(sizeof *tree));
    if (!tree) return FF_NO_MEMORY();
    FF_TRY(ff_tree_parse_ggf(text, tree));
    if (ff_ggf_is_other(tree)) return FF_FAIL("only 8x8 games that are not anti can be played");
    *out = (ff_ggf_game){
        .game = ff_game_from(FF_START, FF_BLACK),
        .clocks = {[FF_BLACK] = clock_of(tree, "TB"), [FF_WHITE] = clock_of(tree, "TW")}};
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        const int plies_before = out->game.count;
        FF_TRY(ff_ggf_apply(item, &out->game));
        if (out->game.count == plies_before) continue;
        int move = FF_NO_MOVE;
        FF_TRY(ff_ggf_parse_move(item->value, &move, &out->seconds[out->game.count - 1]));
    }
    return NULL;
}
