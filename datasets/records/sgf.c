/* One SGF game with GM[2]. Its main line takes the first branch at each fork, and so ends at the
 * first ")". */
#include "core/notation.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <strings.h>

enum { ROW = 8, SQUARE_LETTERS = 2, TEXT_BYTES = 16 /* no longer name or value bears on play */ };

/* One value of a property. The name is in upper case, and the value has no spaces. */
typedef struct {
    char name[TEXT_BYTES], value[TEXT_BYTES];
} property;

static void append(char text[TEXT_BYTES], char c) {
    const size_t length = strlen(text);
    if (length + 1 == TEXT_BYTES) return;
    text[length] = c;
    text[length + 1] = '\0';
}

/* Reads the next value, which may be a further one of the same name. False at the end. */
static bool next_property(const char **text, property *item) {
    const char *at = *text;
    for (bool in_name = false; *at && *at != '[' && *at != ')'; at++) {
        if (isalpha((unsigned char)*at) && !in_name) *item->name = '\0';
        in_name = isalpha((unsigned char)*at);
        if (in_name) append(item->name, (char)toupper((unsigned char)*at));
    }
    if (*at != '[') return false;
    *item->value = '\0';
    for (at++; *at && *at != ']'; at++) {
        if (*at == '\\' && at[1]) at++;
        if (!isspace((unsigned char)*at)) append(item->value, *at);
    }
    *text = at;
    return true;
}

/* The first value of that name, or `otherwise`. */
static const char *value_of(const char *text, const char *name, const char *otherwise,
                            property *item) {
    for (*item->name = '\0'; next_property(&text, item);)
        if (strcmp(item->name, name) == 0) return item->value;
    return otherwise;
}

/* The square that two characters name, as "f5" or "fe", or FF_NO_MOVE. */
static int square_at(const char *text) {
    const unsigned column = (unsigned)tolower((unsigned char)text[0]) - 'a';
    if (column >= ROW) return FF_NO_MOVE;
    const int second = tolower((unsigned char)text[1]);
    const unsigned row = (unsigned)(second - (isdigit(second) ? '1' : 'a'));
    return row < ROW ? (int)(ROW * row + column) : FF_NO_MOVE;
}

/* A square, or a rectangle such as "aa:cc". Empty if it is neither. */
static uint64_t squares_of(const char *text) {
    const int first = square_at(text);
    if (first == FF_NO_MOVE) return 0;
    if (text[SQUARE_LETTERS] == ':') text += SQUARE_LETTERS + 1;
    const int last = square_at(text);
    if (last == FF_NO_MOVE || text[SQUARE_LETTERS]) return 0;
    uint64_t squares = 0;
    for (int square = first; square <= last; square++)
        if (square % ROW >= first % ROW && square % ROW <= last % ROW)
            squares |= (uint64_t)1 << square;
    return squares;
}

/* AB, AW and AE add Black's discs, add White's, and empty squares. */
static bool is_setup(const property *item) {
    return item->name[0] == 'A' && item->name[1] && strchr("BWE", item->name[1]) && !item->name[2];
}

static bool is_move(const property *item) {
    return strcmp(item->name, "B") == 0 || strcmp(item->name, "W") == 0;
}

static ff_error *set_up(const property *item, ff_board *black) {
    const uint64_t squares = squares_of(item->value);
    if (!squares && *item->value) return FF_FAIL("%s[%s] names no square", item->name, item->value);
    black->mover = (black->mover & ~squares) | (item->name[1] == 'B' ? squares : 0);
    black->opponent = (black->opponent & ~squares) | (item->name[1] == 'W' ? squares : 0);
    return NULL;
}

/* PL names the side to move. Without it, the first move does, unless the start is the usual one. */
static ff_error *read_start(const char *text, ff_game *game) {
    property item = {0};
    const bool has_discs = value_of(text, "AB", NULL, &item) || value_of(text, "AW", NULL, &item);
    const char *player = value_of(text, "PL", NULL, &item);
    bool white = player && strpbrk(player, "Ww2");
    ff_board black = has_discs ? FF_REVERSI_START : FF_START; /* the board as Black sees it */
    while (next_property(&text, &item) && !is_move(&item))
        if (is_setup(&item)) FF_TRY(set_up(&item, &black));
    if (!player && !ff_board_equal(black, FF_START)) white = strcmp(item.name, "W") == 0;
    *game = ff_game_from(white ? ff_board_pass(black) : black, white ? FF_WHITE : FF_BLACK);
    return NULL;
}

/* Go's spellings of a pass are taken too. */
static int move_of(const char *text) {
    if (!*text || strcasecmp(text, "tt") == 0) return FF_PASS;
    int move = square_at(text);
    const char *after = move == FF_NO_MOVE ? ff_move_scan(text, &move) : text + SQUARE_LETTERS;
    return after && !*after ? move : FF_NO_MOVE;
}

ff_error *ff_sgf_read(const char **text, ff_record *record, ff_found *found) {
    property item = {0};
    if (strcmp(value_of(*text, "GM", "", &item), "2") != 0)
        return FF_FAIL("this is not Othello, which has GM[2] in SGF and GM[Othello] in GGF");
    const char *size = value_of(*text, "SZ", "8", &item);
    *found = FF_FOUND_OTHER_GAME;
    if (strcmp(size, "8") != 0 && strcmp(size, "8:8") != 0) return NULL;
    *found = FF_FOUND_RECORD;
    ff_game *game = &record->game;
    FF_TRY(read_start(*text, game));
    while (next_property(text, &item)) {
        if (is_setup(&item) && game->count)
            return FF_FAIL("%s changes the board after the first move", item.name);
        if (!is_move(&item)) continue;
        const int move = move_of(item.value);
        if (move == FF_NO_MOVE)
            return FF_FAIL("move %d: '%s' is not a move", ff_game_next_number(game), item.value);
        FF_TRY(ff_game_play_as(game, *item.name == 'B' ? FF_BLACK : FF_WHITE, move));
    }
    return NULL;
}
