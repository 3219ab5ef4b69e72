/* Boards and sides as they are written. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include <ctype.h>
#include <string.h>

/* What a character stands for on a board. */
enum { BLACK_DISC = 1, WHITE_DISC = 2, EMPTY = 4, STAR = 8, LETTER = 16 };
static const uint8_t meanings[256] = {['X'] = BLACK_DISC,
                                      ['x'] = BLACK_DISC,
                                      ['*'] = STAR,
                                      ['O'] = WHITE_DISC,
                                      ['o'] = WHITE_DISC,
                                      ['B'] = BLACK_DISC | LETTER,
                                      ['b'] = BLACK_DISC | LETTER,
                                      ['W'] = WHITE_DISC | LETTER,
                                      ['w'] = WHITE_DISC | LETTER,
                                      ['-'] = EMPTY,
                                      ['.'] = EMPTY,
                                      ['_'] = EMPTY};

enum {
    ROW = 8,
    LOOSE_SQUARES = 32, /* half a board, of which two characters may be wrong */
    LOOSE_FAULTS = 2,
    MAX_BOARD_BYTES = 256,
    MAX_NAME_BYTES = 400 /* before a board that is split by spaces */
};

static int meaning_of(char c) {
    return meanings[(unsigned char)c];
}

static bool is_space(char c) {
    return c == ' ' || c == '\t';
}

static const char *past_spaces(const char *text) {
    while (is_space(*text)) text++;
    return text;
}

static size_t span_of_squares(const char *text) {
    size_t length = 0;
    while (meaning_of(text[length])) length++;
    return length;
}

const char *ff_scan_colour(const char *text, ff_colour *colour) {
    static const char *const names[] = {"black", "white", "dark", "light", "noir", "blanc"};
    const int disc = meaning_of(*text) & (BLACK_DISC | WHITE_DISC | STAR);
    int move = FF_NO_MOVE;
    if (disc &&
        (!isalnum((unsigned char)text[1]) || (ff_move_scan(text + 1, &move) && move != FF_PASS))) {
        *colour = disc == WHITE_DISC ? FF_WHITE : FF_BLACK;
        return text + 1;
    }
    for (size_t i = 0; isalpha((unsigned char)*text) && i < FF_COUNT(names); i++) {
        const size_t length = strlen(names[i]);
        if (strncasecmp(text, names[i], length) != 0 || isalpha((unsigned char)text[length]))
            continue;
        *colour = i % 2 ? FF_WHITE : FF_BLACK;
        return text + length;
    }
    return NULL;
}

/* The text after the first of these phrases that it begins with, or NULL. */
static const char *past_phrase(const char *text, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (strncasecmp(text, *phrases, strlen(*phrases)) == 0) return text + strlen(*phrases);
    return NULL;
}

static const char *const after_side[] = {"to move",  "to play",    "'s turn", "\"s turn", "'s move",
                                         "\"s move", "moves next", "番",      NULL};
static const char *const before_side[] = {"to move", "to play", "to_move", "turn", "side",
                                          "next",    "mover",   "trait",   "手番", NULL};

ff_side ff_find_side_phrase(const char *text) {
    ff_side side = {.stated = true};
    for (const char *at = text; *at; at++) {
        if (at != text && isalnum((unsigned char)at[-1])) continue;
        const char *after = ff_scan_colour(at, &side.colour);
        if (after && past_phrase(after + strspn(after, " )"), after_side)) return side;
        after = past_phrase(at, before_side);
        if (!after) continue;
        after = past_spaces(after);
        if ((*after == ':' || *after == '=') &&
            ff_scan_colour(past_spaces(after + 1), &side.colour))
            return side;
    }
    return (ff_side){0};
}

/* On the board that begins here, or as its side to move. Dashes alone are only a rule. */
static bool has_disc_soon(const char *text) {
    for (int i = 0; i < MAX_BOARD_BYTES && text[i]; i++)
        if (meaning_of(text[i]) & (BLACK_DISC | WHITE_DISC | STAR)) return true;
    return false;
}

static bool begins_like_board(const char *text, int faults_allowed) {
    int seen = 0, faults = 0;
    for (const char *at = text; *at && seen < LOOSE_SQUARES && faults <= faults_allowed; at++) {
        if (is_space(*at) || (seen && seen % ROW == 0 && (*at == '/' || *at == '|'))) continue;
        seen++;
        faults += !meaning_of(*at);
    }
    return seen == LOOSE_SQUARES && faults <= faults_allowed && has_disc_soon(text);
}

static bool begins_like_fen(const char *text) {
    const size_t length = strspn(text, "pP12345678/");
    int slashes = 0;
    for (size_t i = 0; i < length; i++) slashes += text[i] == '/';
    return slashes == ROW - 1 && strcspn(text, "pP") < length;
}

/* Steps back over a side to move that stands right before the board. */
static const char *with_side_before(const char *text, const char *board) {
    const char *word = board;
    while (word > text && strchr(" \t:", word[-1])) word--;
    const char *end = word;
    while (word > text && (isalnum((unsigned char)word[-1]) || word[-1] == '*')) word--;
    ff_colour colour = FF_BLACK;
    return end < board && word < end && ff_scan_colour(word, &colour) == end ? word : board;
}

const char *ff_find_board(const char *text) {

    const char *split = NULL; /* a board in several words, which a name before it could join */
    for (const char *at = text; *at; at++) {
        if (!meaning_of(*at) || (at != text && isalnum((unsigned char)at[-1]))) continue;
        const size_t length = span_of_squares(at);
        if (length >= FF_SQUARES && has_disc_soon(at)) return with_side_before(text, at);
        const bool whole_word = !isalnum((unsigned char)at[length]);
        if (!split && whole_word && at - text < MAX_NAME_BYTES && begins_like_board(at, 0))
            split = at;
        at += length - 1;
    }
    if (split) return with_side_before(text, split);
    text = past_spaces(text);
    return begins_like_board(text, LOOSE_FAULTS) || begins_like_fen(text) ? text : NULL;
}

ff_error *ff_scan_fen(const char *text, ff_written_board *board, const char **rest) {
    enum { FLIP_ROWS = 56 };
    *board = (ff_written_board){.lettered = true};
    int square = 0;
    for (; square < FF_SQUARES && *text; text++) {
        if (*text == 'p' || *text == 'P')
            board->discs[*text == 'P' ? FF_WHITE : FF_BLACK] |= (uint64_t)1
                                                                << (square++ ^ FLIP_ROWS);
        else if (*text >= '1' && *text <= '8' - square % ROW)
            square += *text - '0';
        else if (*text != '/' || square % ROW)
            break;
    }
    *rest = ff_scan_colour(past_spaces(text), &board->side.colour);
    board->side.stated = true;
    if (square == FF_SQUARES && *rest) return NULL;
    return FF_FAIL("the FEN needs 8 rows of p, P and digits, then b or w");
}

/* A star is Black, as in GGF; but beside X, stars on one side's legal moves only mark them. */
static void settle_stars(ff_written_board *board, uint64_t stars) {
    if (!stars) return;
    const ff_board black = {.mover = board->discs[FF_BLACK], .opponent = board->discs[FF_WHITE]};
    const bool on_moves =
        !(stars & ~ff_board_moves(black)) || !(stars & ~ff_board_moves(ff_board_pass(black)));
    const bool marks = black.mover && on_moves;
    if (!marks) board->discs[FF_BLACK] |= stars;
}

static ff_error *scan_squares(const char **text, ff_written_board *board) {
    const char *at = *text;
    uint64_t black = 0, white = 0, stars = 0;
    int all = 0;
    for (int square = 0; square < FF_SQUARES; square++, at++) {
        int meaning = meaning_of(*at);
        if (!meaning) {
            at += strspn(at, square % ROW ? " \t" : " \t/|");
            meaning = meaning_of(*at);
            const bool number =
                isdigit((unsigned char)at[*at == '-']) && square && is_space(at[-1]);
            if (number || !*at || strchr(",;|+]", *at))
                return FF_FAIL("the board is too short: it needs 64 squares and the side to move");
            if (!meaning)
                return FF_FAIL("square %s of the board is '%c'; use X, O or -",
                               ff_move_name(square), isprint((unsigned char)*at) ? *at : '?');
        }
        black |= (uint64_t)(meaning & BLACK_DISC) << square;
        white |= (uint64_t)(meaning / WHITE_DISC & 1) << square;
        stars |= (uint64_t)(meaning / STAR & 1) << square;
        all |= meaning;
    }
    board->discs[FF_BLACK] = black;
    board->discs[FF_WHITE] = white;
    board->lettered = all & LETTER;
    settle_stars(board, stars);
    *text = at;
    return NULL;
}

static const char *scan_side_after(const char *text, ff_colour *colour) {
    const char *side = text + strspn(text, " \t,;|/:([\"'");
    const bool before_score = *side && strchr("XxOo", *side) && isdigit((unsigned char)side[1]);
    if (!before_score) return ff_scan_colour(side, colour);
    *colour = meaning_of(*side) == BLACK_DISC ? FF_BLACK : FF_WHITE;
    return side + 1;
}

ff_error *ff_scan_board(const char *text, ff_written_board *board, const char **rest) {
    if (!meaning_of(*text) && begins_like_fen(text)) return ff_scan_fen(text, board, rest);
    *board = (ff_written_board){0};
    const char *after = ff_scan_colour(text, &board->side.colour);
    const char *squares = after ? after + strspn(after, " \t:") : NULL;
    board->side.stated = after && squares > after && span_of_squares(squares) >= ROW;
    if (board->side.stated) text = squares;
    FF_TRY(scan_squares(&text, board));
    after = scan_side_after(text, &board->side.colour);
    /* With a square too many, that one would pass for the side to move. */
    ff_colour second = FF_BLACK;
    const bool two_sides = after == text + 1 && ff_scan_colour(past_spaces(after), &second);
    if (two_sides || (!after && *text && !strchr(" \t,;|+]:\"'", *text)))
        return FF_FAIL("the board has more than 64 squares");
    /* With one short, the side to move would pass for the last square. */
    if (!after && !board->side.stated && is_space(text[-2]))
        return FF_FAIL("the board needs exactly 64 squares, then the side to move or a score");
    *rest = after ? after : text;
    if (!after) return NULL;
    board->side.stated = true;
    after = past_phrase(past_spaces(after), after_side);
    if (after) *rest = after;
    return NULL;
}

bool ff_scan_diagram_row(const char *text, char squares[ROW], const char **rest) {
    text = past_spaces(text);
    if (isdigit((unsigned char)*text)) text++;
    for (int column = 0; column < ROW; column++) {
        /* Between bars, an empty square may be left blank. */
        const char *bar = past_spaces(text);
        if (*bar == '|' && is_space(bar[1]) && *past_spaces(bar + 1) == '|') {
            squares[column] = '-';
            text = past_spaces(bar + 1);
            continue;
        }
        text += strspn(text, column ? " \t|," : " \t|,:)");
        if (!meaning_of(*text)) return false;
        squares[column] = *text++;
    }
    *rest = text;
    if (*text && !strchr(" \t|", *text) && !isdigit((unsigned char)*text)) return false;
    /* A ninth square means a larger board; but "X to move" may stand beside a row. */
    text += strspn(text, " \t|");
    return !meaning_of(*text) || strpbrk(text, "aeiu");
}
