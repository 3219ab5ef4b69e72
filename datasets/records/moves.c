#include "datasets/records/moves.h"
#include "core/notation.h"
#include "datasets/records/board.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define PUNCTUATION " \t\f\v,;-./|+>'\"[]()!?*$_"

/* What can set a name or a remark off from the moves. */
enum { SPACE = 1, SPACES = 2, TAB = 4, COMMA = 8, SEMICOLON = 16, BAR = 32, DASH = 64, SIGN = 128 };
enum { COLUMN_MARKS = SPACES | TAB | COMMA | SEMICOLON | BAR };

enum {
    LONG_WORD = 3,         /* moves written together; fewer may be a pair of a spaced list */
    NAME_SQUARES = 2,      /* that a name may begin with, as "D3-E3 line" does */
    MAX_NOTE_BYTES = 1024, /* in brackets between moves */
    SHORTEST_GAME = 9,     /* moves */
    LEAST_NUMBER_LIST = 8  /* fewer numbers may be a date in a title */
};

/* Beyond ASCII, every byte counts as part of a word. */
static bool in_word(char c) {
    return isalnum((unsigned char)c) || !isascii((unsigned char)c);
}

static const char *word_end(const char *text) {
    while (in_word(*text)) text++;
    return text;
}

static const char *word_start(const char *text) {
    while (*text && !in_word(*text)) text++;
    return text;
}

/* The square that the text begins with, or FF_NO_MOVE. */
static inline int square_at(const char *text) {
    const unsigned column = (unsigned)(text[0] | ('a' - 'A')) - 'a';
    if (column >= FF_BOARD_SIDE) return FF_NO_MOVE;
    const unsigned row = (unsigned)text[1] - '1';
    return row < FF_BOARD_SIDE ? (int)(FF_BOARD_SIDE * row + column) : FF_NO_MOVE;
}

static bool is_square(const char *text) {
    return square_at(text) != FF_NO_MOVE;
}

static bool is_pass_mark(const char *text) {
    return (text[0] == '-' && text[1] == '-') || text[0] == '@';
}

static unsigned marks_in(const char *text, const char *end) {
    static const uint8_t marks_of[256] = {
        [' '] = SPACE, ['\t'] = TAB, [','] = COMMA, [';'] = SEMICOLON, ['|'] = BAR,
        ['-'] = DASH,  ['='] = SIGN, [':'] = SIGN,  ['#'] = SIGN,      ['&'] = SIGN};
    unsigned marks = 0;
    for (; text < end; text++)
        marks |= text[0] == ' ' && text[1] == ' ' ? SPACES : marks_of[(unsigned char)*text];
    return marks;
}

/* Within a word, a move may follow its number and its colour: "①●f5" arrives as "1Xf5". */
static const char *past_number_and_colour(const char *text, int number) {
    char *after = NULL;
    if (isdigit((unsigned char)*text) && strtol(text, &after, 10) == number) text = after;
    return *text && strchr("XxOoBbWw", *text) && is_square(text + 1) ? text + 1 : text;
}

/* Opening books end a line with the side and a score: "f5d6c3O-2". */
static bool is_side_and_score(const char *text) {
    if (*text != 'X' && *text != 'O') return false;
    return isdigit((unsigned char)text[1 + (text[1] == '+' || text[1] == '-')]);
}

/* Adds the moves that the word begins with, and returns the text after them. */
static const char *scan_word(const char *at, ff_move_list *list) {
    while (in_word(*at) || is_pass_mark(at)) {
        int move = square_at(at);
        const char *after = move != FF_NO_MOVE
                                ? at + 2
                                : ff_move_scan(past_number_and_colour(at, list->count + 1), &move);
        if (!after) break;
        if (list->count < FF_MAX_PLIES) list->moves[list->count++] = (uint8_t)move;
        at = after;
    }
    return at;
}

/* A move number, a score or a time such as "1.5s"; or a colour. Either may end with a colon. */
static const char *past_number_or_colour(const char *text, ff_move_list *list) {
    const char *after = text + strspn(text, DIGITS);
    if (after == text) after = ff_scan_colour(text, &(ff_colour){0});
    if (after && *after == 's') after++;
    if (!after || in_word(*after)) return text;
    if (!list->count && isdigit((unsigned char)*text)) list->number = strtol(text, NULL, 10);
    return after + (*after == ':');
}

static const char *past_gap(const char *text, ff_move_list *list) {
    while (*text && !is_square(text) && !is_pass_mark(text)) {
        const char *closing = NULL;
        if (list->count && (*text == '{' || *text == '('))
            closing = memchr(text, *text == '{' ? '}' : ')', strnlen(text, MAX_NOTE_BYTES));
        const char *after = closing ? closing + 1 : text + (strchr(PUNCTUATION, *text) != NULL);
        if (after == text) after = past_number_or_colour(text, list);
        if (after == text) break;
        text = after;
    }
    return text;
}

/* Whether a word of `width` moves belongs to the list. Only spaces join a long word to others, and
 * one square before it is a name, as in "C5 f5d6c5". */
static bool joins(const ff_move_list *list, int first_width, int width, const char *word) {
    if (list->count == 1 && width >= LONG_WORD) return false;
    return first_width < LONG_WORD || list->end + strspn(list->end, " ") == word;
}

/* In "f5d6c3 F4 variation", the squares between the first word and the text begin its name. After
 * a mere pair they may be moves, unless a column or a capital sets them off: "f5d6 C3 line". */
static bool ends_in_name(const ff_move_list *first_word, const ff_move_list *list) {
    const int squares = list->count - first_word->count;
    const char *next = word_start(list->end);
    const bool has_typo = is_square(next) && word_end(next) > next + 2; /* as in "d3 c4x" */
    if (first_word->count == 1 || squares != list->words - 1 || squares > NAME_SQUARES || !*next ||
        has_typo || memchr(list->moves + first_word->count, FF_PASS, squares))
        return false;
    const bool capital = islower((unsigned char)first_word->start[0]) &&
                         islower((unsigned char)first_word->end[-2]) &&
                         isupper((unsigned char)*first_word->stop);
    return first_word->count >= LONG_WORD || list->marks & COLUMN_MARKS || capital;
}

void ff_scan_moves(const char *text, ff_move_list *list) {
    *list = (ff_move_list){.start = text, .end = text};
    list->stop = past_gap(text, list);
    ff_move_list first_word = *list;
    for (;;) {
        const char *word = list->stop;
        const int before = list->count;
        const char *end = scan_word(word, list);
        const int width = list->count - before;
        list->count = before;
        const bool whole = width && (!in_word(*end) || is_side_and_score(end));
        if (!whole || (before && !joins(list, first_word.count, width, word))) break;
        if (before) list->marks |= marks_in(list->end, word);
        list->count += width;
        list->end = end;
        list->stop = past_gap(end, list);
        if (list->words++) continue;
        list->start = word;
        first_word = *list;
    }
    if (list->words > 1 && ends_in_name(&first_word, list)) *list = first_word;
}

ff_game ff_start_of(const ff_move_list *list) {
    const int first = list->count ? list->moves[0] : FF_PASS;
    const bool placing = first != FF_PASS && (FF_CENTRE >> first & 1);
    return ff_game_from(placing ? FF_REVERSI_START : FF_START, FF_BLACK);
}

bool ff_has_joined_squares(const char *text, size_t length) {
    for (size_t i = 0; i + 2 < length; i++)
        if (is_square(text + i) && is_square(text + i + 2)) return true;
    return false;
}

bool ff_is_mistyped_move(const char *text) {
    const size_t length = (size_t)(word_end(text) - text);
    if (length == strspn(text, DIGITS)) return false;
    return length <= 2 || is_square(text) || (length == 3 && isdigit((unsigned char)text[2])) ||
           (isdigit((unsigned char)text[1]) && is_square(text + 2));
}

/* Whether the gap has a mark that does not stand between the moves too. A space is the weakest: it
 * counts only beside several moves, and not where they are in columns. */
static bool is_set_off(const ff_move_list *list, const char *gap, const char *gap_end) {
    const bool weak = list->count == 1 || list->marks & COLUMN_MARKS;
    return marks_in(gap, gap_end) & ~list->marks & ~(weak ? SPACE : 0);
}

static bool has_sound_remark(const ff_move_list *list) {
    const char *word = word_start(list->stop);
    if (!*word) return true;
    if (ff_has_joined_squares(word, strlen(word))) return false;
    if (is_side_and_score(word) && word == list->end) return true;
    const bool named_by_square =
        list->words == 1 && list->count > 1 && is_square(word) && word_end(word) == word + 2;
    const bool signed_off = marks_in(list->stop, word) & SIGN;
    return is_set_off(list, list->end, word) &&
           (signed_off || named_by_square || !ff_is_mistyped_move(word));
}

/* Names the first thing in the text that is no move, after playing the moves before it. */
static ff_error *not_a_move(const char *text, ff_game game) {
    ff_move_list list = {0};
    const char *fault = scan_word(text, &list);
    if (fault == word_end(text) || !is_square(text))
        fault = text; /* a whole word of moves that is out of place, or no moves at all */
    else
        FF_TRY(ff_play_all(&game, list.moves, list.count));
    return FF_FAIL("move %d: '%.12s' is not a move; write squares such as f5, and set a name off "
                   "from the moves with = or #",
                   ff_game_next_number(&game), fault);
}

/* The longest list of moves that begins at any word, and of equals the last. Returns how many
 * moves the text has in all. */
static int find_moves(const char *text, ff_move_list *longest) {
    ff_scan_moves(text, longest);
    int total = longest->count;
    for (ff_move_list list = *longest; *list.stop;) {
        const char *next = word_start(list.count ? list.stop : word_end(word_start(list.stop)));
        if (!list.count && !in_word(*list.stop)) next = word_start(list.stop);
        ff_scan_moves(next, &list);
        if (list.count && list.moves[0] == FF_PASS) continue;
        total += list.count;
        if (list.count && list.count >= longest->count) *longest = list;
    }
    return total;
}

ff_error *ff_play_moves(ff_lines *lines, const ff_move_list *list, ff_game *game) {
    FF_TRY(ff_play_all(game, list->moves, list->count));
    if (!*list->end) return NULL;
    if (!ff_board_is_over(game->board)) {
        if (!has_sound_remark(list)) return not_a_move(word_start(list->stop), *game);
    } else {
        ff_move_list more;
        find_moves(list->stop, &more);
        if (more.count >= SHORTEST_GAME)
            return FF_FAIL("more moves follow the game; put each game on a line of its own");
    }
    ff_lines_say_ignored(lines, FF_SAID_REMARK, list->end, strlen(list->end));
    return NULL;
}

/* The end of the last word before the moves that is no part of a gap; `text` if there is none. */
static const char *name_end(const char *text, const ff_move_list *list) {
    if (past_gap(text, &(ff_move_list){0}) == list->start) return text;
    const char *end = list->start;
    while (end > text && !in_word(end[-1])) end--;
    return end;
}

static const char *last_word(const char *text, const char *end) {
    while (end > text && in_word(end[-1])) end--;
    return end;
}

static bool has_square(const char *text, const char *end) {
    for (; (text = word_start(text)) < end; text = word_end(text))
        if (is_square(text)) return true;
    return false;
}

/* A name must not be mistaken moves, and words on both sides of an opening are prose. */
static bool has_sound_name(const char *text, const ff_move_list *list) {
    const char *end = name_end(text, list);
    const unsigned gap = marks_in(end, list->start);
    if (end == text || gap & SIGN & ~list->marks) return true;
    const bool whole_game = list->words == 1 && list->count >= SHORTEST_GAME;
    if (ff_has_joined_squares(text, (size_t)(end - text))) return whole_game;
    if (gap == SPACE && *word_start(list->stop)) return whole_game;
    if (is_set_off(list, end, list->start)) return true;
    return list->count > 1 && !has_square(text, end) && !ff_is_mistyped_move(last_word(text, end));
}

bool ff_is_sentence(const char *text, const ff_move_list *list) {
    const char *end = name_end(text, list);
    return last_word(text, end) > word_start(text) && marks_in(end, list->start) == SPACE;
}

int ff_count_numbers(const char *text) {
    if (text[strspn(text, DIGITS PUNCTUATION)]) return 0;
    int count = 0;
    for (; *(text = word_start(text)); text = word_end(text)) count++;
    return count;
}

bool ff_holds_moves(const char *text) {
    if (ff_count_numbers(text) >= LEAST_NUMBER_LIST || ff_has_joined_squares(text, strlen(text)))
        return true;
    const char *first = word_start(text);
    if (is_square(first) && word_end(first) - first >= (ptrdiff_t)strlen("f5z6")) return true;
    ff_move_list list;
    const int total = find_moves(text, &list);
    return list.count > 1 || total > NAME_SQUARES || is_square(first) ||
           (total && has_sound_name(text, &list));
}

/* WTHOR's code for a square is 10 * row + column, each from 1, and programs count from 0 to 63.
 * No first move has the same number in both. */
static ff_error *read_numbers(ff_lines *lines, const char *text, ff_game *game) {
    const long first = strtol(word_start(text), NULL, 10);
    const bool counted = first < FF_SQUARES && ff_board_is_legal(FF_START, (int)first);
    for (; *(text = word_start(text)); text = word_end(text)) {
        const long number = strtol(text, NULL, 10), row = number / 10 - 1, column = number % 10 - 1;
        if (!counted && number == 0 && game->count) continue; /* WTHOR's padding */
        const bool is_code =
            row >= 0 && row < FF_BOARD_SIDE && column >= 0 && column < FF_BOARD_SIDE;
        if (counted ? number > FF_PASS : !is_code) return FF_FAIL("%ld is no square", number);
        FF_TRY(ff_game_play(game, (int)(counted ? number : FF_BOARD_SIDE * row + column)));
    }
    ff_lines_say(lines, FF_SAID_NOTATION,
                 "the numbers on line %" PRIu64 " are read as squares, with %s", lines->number,
                 counted ? "a1 as 0 and h8 as 63" : "the row first: a1 is 11 and h1 is 18");
    return NULL;
}

/* What stands before "=" is a name, whatever squares it holds; but not in "f5d6c3 best=d3". */
static const char *past_name_and_sign(const char *text) {
    const char *sign = strchr(text, '=');
    if (!sign || !is_square(word_start(sign))) return text;
    ff_move_list before;
    ff_scan_moves(text, &before);
    return before.count >= LONG_WORD ? text : sign + 1;
}

static ff_error *not_a_transcript(const char *text) {
    if (!ff_holds_moves(text))
        return FF_FAIL("'%.30s' is not a game or a position; begin a comment with #", text);
    ff_move_list list;
    ff_scan_moves(text, &list);
    ff_game game = ff_start_of(&list);
    FF_TRY(ff_play_all(&game, list.moves, list.count));
    return not_a_move(word_start(list.stop), game);
}

ff_error *ff_read_transcript(ff_lines *lines, const char *text, ff_game *game, ff_move_list *list) {
    const char *moves = past_name_and_sign(text);
    find_moves(moves, list);
    *game = ff_start_of(list);
    if (ff_count_numbers(text) > 1) {
        ff_error *error = read_numbers(lines, text, game);
        return error ? FF_WRAP(error, "these numbers are neither a game nor a board") : NULL;
    }
    if (!list->count || !has_sound_name(moves, list)) return not_a_transcript(moves);
    FF_TRY(ff_play_moves(lines, list, game));
    if (name_end(text, list) != text)
        ff_lines_say_ignored(lines, FF_SAID_NAME, text, (size_t)(list->start - text));
    return NULL;
}
