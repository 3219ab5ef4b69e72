#include "datasets/records/transcript.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define PUNCTUATION " \t\f\v,;-./|+:=>'\"[]()!?*$_"

enum {
    RUN_OF_SQUARES = 4,
    SURE_GAME_SQUARES = 20, /* so many legal moves in one word are no accident */
    NUMBER_LIST_LEAST = 8,
    MAX_REMARK_BYTES = 1024,
    QUOTED_BYTES = 30 /* of a user's text in a note */
};

/* Beyond ASCII, every byte counts as part of a word. */
static bool in_word(char c) {
    return isalnum((unsigned char)c) || !isascii((unsigned char)c);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (in_word(text[length])) length++;
    return length;
}

/* The square that the text begins with, or FF_NO_MOVE. */
static inline int square_at(const char *text) {
    const unsigned column = (unsigned)(text[0] | ('a' - 'A')) - 'a';
    if (column >= 8) return FF_NO_MOVE;
    const unsigned row = (unsigned)text[1] - '1';
    return row < 8 ? (int)(8 * row + column) : FF_NO_MOVE;
}

static bool is_square(const char *text) {
    return square_at(text) != FF_NO_MOVE;
}

/* Passes over the X of "Xf5", which is how a drawn disc arrives here. */
static const char *past_colour_mark(const char *text) {
    return *text && strchr("XxOoBbWw", *text) && is_square(text + 1) ? text + 1 : text;
}

/* In "1f52d6", as circled numbers arrive here, only counting tells the number from the square. */
static const char *past_move_number(const char *text, const ff_move_run *run) {
    char *after = NULL;
    const bool expected = isdigit((unsigned char)*text) && run->number &&
                          strtol(text, &after, 10) - run->number == run->squares;
    return expected && is_square(past_colour_mark(after)) ? after : text;
}

/* Adds the moves that a word begins with, and returns the text after them. */
static const char *scan_word(const char *word, ff_move_run *run) {
    const int count_before = run->count, squares_before = run->squares;
    const char *at = word;
    for (;;) {
        int move = square_at(at);
        const char *after = at + 2;
        if (move == FF_NO_MOVE) {
            if (!in_word(*at) && at != word) break;
            after = ff_move_scan(past_colour_mark(past_move_number(at, run)), &move);
            if (!after) break;
        }
        if (run->count < FF_MAX_PLIES) run->moves[run->count++] = (uint8_t)move;
        run->squares += move != FF_PASS;
        at = after;
    }
    const int squares = run->squares - squares_before;
    if (squares > run->longest_word) run->longest_word = squares;
    if (squares || !in_word(*at) || !in_word(*word)) return at;
    run->count = count_before; /* "Parallel" only begins like a pass */
    return word;
}

/* Passes over a number: a move's own, or else a score or a time beside a single move. After
 * "f5d6c3", a score ends the moves, since what follows it is another column. */
static const char *past_number(const char *text, ff_move_run *run) {
    const char *after = text + strspn(text, DIGITS);
    if (after == text) return text;
    if (*after == 's' && !in_word(after[1])) after++; /* seconds */
    if (in_word(*after) && !is_square(past_colour_mark(after))) return text;
    if (!run->count) run->number = strtol(text, NULL, 10);
    const bool signed_number = run->count && (text[-1] == '+' || text[-1] == '-');
    return signed_number && run->longest_word > 1 ? text : after;
}

/* As in "Move 3: Black plays c3". */
static const char *past_narration(const char *text) {
    static const char *const words[] = {"move", "ply", "play", "plays", "played", "passes", NULL};
    const size_t length = word_length(text);
    for (const char *const *word = words; *word; word++)
        if (length == strlen(*word) && strncasecmp(text, *word, length) == 0) return text + length;
    return text;
}

/* Passes over one thing that may stand between moves. */
static const char *past_filler(const char *text, bool in_brackets, ff_move_run *run) {
    const bool remark = *text == '{' || (*text == '(' && !in_brackets && run->count);
    const char *closing =
        remark ? memchr(text, *text == '{' ? '}' : ')', strnlen(text, MAX_REMARK_BYTES)) : NULL;
    if (closing) return closing + 1;
    if (strchr(PUNCTUATION, *text)) return text + 1;
    ff_colour colour = FF_BLACK;
    const char *after_colour = ff_scan_colour(text, &colour);
    if (after_colour) return after_colour;
    return isdigit((unsigned char)*text) ? past_number(text, run) : past_narration(text);
}

void ff_scan_moves(const char *text, ff_move_run *run) {
    *run = (ff_move_run){.end = text};
    bool in_brackets = false; /* as in "(f5, d6)", where they hold no remark */
    while (*text && !run->cut) {
        const char *after = scan_word(text, run);
        if (after != text) {
            if (!run->first_word_end) {
                run->first_word_end = after;
                run->first_word_count = run->count;
            }
            run->end = after;
            run->cut = in_word(after[-1]) && in_word(*after);
        } else {
            in_brackets |= *text == '(' && !run->count;
            after = past_filler(text, in_brackets, run);
            if (after == text) break;
        }
        text = after;
    }
    run->stop = text;
}

static const char *next_word(const char *text) {
    text += word_length(text);
    while (*text && !in_word(*text)) text++;
    return text;
}

const char *ff_find_moves(const char *text) {
    for (; *text; text = next_word(text))
        if (is_square(past_colour_mark(text))) return text;
    return NULL;
}

bool ff_has_run_of_squares(const char *text) {
    int run = 0;
    while (*text && run < RUN_OF_SQUARES) {
        if (is_square(text)) {
            run++;
            text += 2;
        } else if (isalpha((unsigned char)*text++)) {
            run = 0;
        }
    }
    return run == RUN_OF_SQUARES;
}

bool ff_is_number_list(const char *line) {
    if (line[strspn(line, DIGITS PUNCTUATION)]) return false;
    int numbers = 0;
    for (; *line; line = next_word(line)) numbers += in_word(*line);
    return numbers >= NUMBER_LIST_LEAST;
}

ff_game ff_start_of(const ff_move_run *run) {
    const bool placing = run->count && run->moves[0] != FF_PASS && (FF_CENTRE >> run->moves[0] & 1);
    return ff_game_from(placing ? FF_REVERSI_START : FF_START, FF_BLACK);
}

static ff_error *not_a_move(const ff_game *game, const char *text) {
    return FF_FAIL("move %d: '%.8s' is not a move; write squares such as f5",
                   ff_game_next_number(game), text);
}

/* Such as "z9", "zz", "5f" or "f55". */
static bool may_be_mistyped_move(const char *word) {
    const size_t length = word_length(word), digits = strspn(word, DIGITS);
    if (length == digits) return false;
    return length <= 2 || (length == 3 && !digits && isdigit((unsigned char)word[2]));
}

static bool has_square(const char *text, const char *end) {
    for (const char *at = text; at < end; at++)
        if (is_square(at) && (at == text || !isalpha((unsigned char)at[-1]) || is_square(at + 2)))
            return true;
    return false;
}

void ff_say_text_after(ff_source *source, const char *text) {
    text += strspn(text, " \t,;|:.'\"])!?*");
    if (*text)
        ff_source_say(source, FF_SAID_TEXT_AFTER,
                      "text after a record is ignored, such as '%.*s' on line %" PRIu64,
                      QUOTED_BYTES, text, source->line);
}

void ff_say_text_before(ff_source *source, const char *line, const char *record) {
    line += strspn(line, " \t");
    const int length = (int)(record - line);
    if (length <= 0 || line + strspn(line, DIGITS PUNCTUATION) >= record) return;
    ff_source_say(source, FF_SAID_TEXT_BEFORE,
                  "text before a record is ignored, such as '%.*s' on line %" PRIu64,
                  length < QUOTED_BYTES ? length : QUOTED_BYTES, line, source->line);
}

/* The first word with so many squares, or NULL. */
static const char *find_long_word(const char *text, int squares) {
    for (; *text; text = next_word(text)) {
        ff_move_run run = {0};
        if (in_word(*text)) scan_word(text, &run);
        if (run.squares >= squares) return text;
    }
    return NULL;
}

/* After a finished game, anything but another game is some other column. */
static ff_error *ignore_after_game(ff_source *source, const char *text) {
    if (find_long_word(text, SURE_GAME_SQUARES))
        return FF_FAIL("more moves follow the game; put each game on a line of its own");
    ff_say_text_after(source, text);
    return NULL;
}

ff_error *ff_play_run(ff_source *source, const ff_move_run *run, ff_game *game) {
    const int played = ff_play_legal(game, run->moves, run->count);
    const bool all = played == run->count && !run->cut;
    if (all && !*run->end) return NULL;
    const bool over = ff_board_is_over(game->board);
    if (over && all) return ignore_after_game(source, run->end);
    const bool one_word = run->longest_word > 1 && played == run->first_word_count;
    if (over && one_word && !in_word(*run->first_word_end))
        return ignore_after_game(source, run->first_word_end);
    if (played < run->count) return ff_game_play(game, run->moves[played]); /* names the fault */
    const char *stop = run->stop;
    if (run->cut || may_be_mistyped_move(stop) || has_square(stop, stop + strlen(stop)))
        return not_a_move(game, stop);
    ff_say_text_after(source, run->end);
    return NULL;
}

/* WTHOR's code for a square is 10 * row + column, each from 1. Programs count from 0 to 63. The
 * four first moves tell which it is. */
static ff_error *read_numbers(ff_source *source, const char *line, ff_game *game) {
    if (!in_word(*line)) line = next_word(line);
    const long first = strtol(line, NULL, 10);
    const bool counted = first < FF_SQUARES && ff_board_is_legal(FF_START, (int)first);
    *game = ff_game_from(FF_START, FF_BLACK);
    for (; *line; line = next_word(line)) {
        const long number = strtol(line, NULL, 10), row = number / 10 - 1, column = number % 10 - 1;
        const bool is_code = row >= 0 && row < 8 && column >= 0 && column < 8;
        if (!counted && number == 0 && game->count) continue; /* WTHOR's padding */
        ff_error *error = NULL;
        if (counted ? number > FF_PASS : !is_code)
            error = FF_FAIL("%ld is no square", number);
        else
            error = ff_game_play(game, (int)(counted ? number : 8 * row + column));
        if (error)
            return FF_WRAP(error, "these numbers are not the moves of a game (and a board must be "
                                  "written as X, O and -)");
    }
    ff_source_say(source, FF_SAID_NOTATION,
                  "the numbers on line %" PRIu64 " are read as squares, with %s", source->line,
                  counted ? "a1 as 0 and h8 as 63" : "the row first: a1 is 11 and h1 is 18");
    return NULL;
}

/* Where the moves begin if the first word that looks like one is only a name, as in "A1 f5d6c3" or
 * after a hexadecimal id. NULL if that is not likely. */
static const char *past_false_start(const char *first) {
    const int needed = word_length(first) <= strlen("A12") ? 2 : SURE_GAME_SQUARES;
    return find_long_word(next_word(first), needed);
}

/* Whether what stands before the first move is a name, rather than moves with a typo. */
static bool is_name(const char *line, const char *first, const ff_move_run *run) {
    const char *last_word = line;
    for (const char *word = line; word < first; word = next_word(word)) last_word = word;
    const bool among_moves = run->longest_word == 1 &&
                             last_word + word_length(last_word) + 1 == first && first[-1] == ' ';
    if (among_moves && may_be_mistyped_move(last_word)) return false;
    return run->squares >= SURE_GAME_SQUARES || !has_square(line, first);
}

static ff_error *read_from(ff_source *source, const char *start, ff_game *game, ff_move_run *run) {
    ff_scan_moves(start, run);
    *game = ff_start_of(run);
    return ff_play_run(source, run, game);
}

ff_error *ff_read_transcript(ff_source *source, char *text, ff_game *game, ff_move_run *run) {
    const char *first = ff_find_moves(text);
    *ff_find_comment(first ? first : text) = '\0'; /* a name may hold a # or a web address */
    ff_scan_moves(text, run);
    if (!run->count && ff_is_number_list(text)) return read_numbers(source, text, game);
    const char *start = text;
    if (!run->count) {
        const char *fault = run->stop;
        if (first) ff_scan_moves(first, run);
        if (!first && *fault && !has_square(text, text + strlen(text)))
            return FF_FAIL(
                "'%.*s' is not a game or a position; begin a comment with #, or add --skip-bad",
                QUOTED_BYTES, text);
        if (!first || !is_name(text, first, run))
            return *fault ? not_a_move(game, fault) : FF_FAIL("there are no moves");
        start = first;
    }
    *game = ff_start_of(run);
    ff_error *error = ff_play_run(source, run, game);
    if (error) {
        start = first ? past_false_start(first) : NULL;
        ff_error *again = start ? read_from(source, start, game, run) : NULL;
        const bool read = start && !again;
        ff_error_free(again);
        if (!read) return error;
        ff_error_free(error);
    }
    ff_say_text_before(source, text, start);
    return game->count ? NULL : FF_FAIL("there are no moves");
}
