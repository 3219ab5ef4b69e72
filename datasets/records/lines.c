#include "datasets/records/lines.h"
#include "base/memory.h"
#include "base/text/plain.h"
#include "datasets/records/board.h"
#include "datasets/records/moves.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { NOTE_BYTES = 1024, QUOTED_BYTES = 30, PATIENCE_MILLISECONDS = 100 };

void ff_lines_close(ff_lines *lines) {
    ff_text_close(lines->text);
    free(lines->plain);
    free(lines->joined);
}

/* How discs, squares and passes are drawn, and written in Japanese. None gets longer. */
static const struct {
    const char *symbol, *plain;
} symbols[] = {{.symbol = "●", .plain = "X"},     {.symbol = "⚫", .plain = "X"},
               {.symbol = "黒", .plain = "X"},    {.symbol = "○", .plain = "O"},
               {.symbol = "⚪", .plain = "O"},     {.symbol = "白", .plain = "O"},
               {.symbol = "◯", .plain = "O"},     {.symbol = "〇", .plain = "O"},
               {.symbol = "×", .plain = "X"},     {.symbol = "·", .plain = "."},
               {.symbol = "・", .plain = "."},    {.symbol = "□", .plain = "."},
               {.symbol = "🟩", .plain = "."},  {.symbol = "→", .plain = " "},
               {.symbol = "パス", .plain = "pa"}, {.symbol = "│", .plain = "|"},
               {.symbol = "─", .plain = "-"},     {.symbol = "•", .plain = " "}};

char *ff_plain_record_text(const char *text) {
    char *plain = ff_plain_text(text);
    if (!plain) return NULL;
    char *to = plain;
    for (const char *from = plain; *from;) {
        size_t i = isascii((unsigned char)*from) ? FF_COUNT(symbols) : 0;
        while (i < FF_COUNT(symbols) &&
               strncmp(from, symbols[i].symbol, strlen(symbols[i].symbol)) != 0)
            i++;
        if (i == FF_COUNT(symbols)) {
            *to++ = *from++;
            continue;
        }
        from += strlen(symbols[i].symbol);
        for (const char *letter = symbols[i].plain; *letter;) *to++ = *letter++;
    }
    *to = '\0';
    return plain;
}

ff_error *ff_lines_fatal(ff_lines *lines, ff_error *error) {
    if (error) lines->fatal = true;
    return error;
}

ff_error *ff_lines_next(ff_lines *lines, const char **line) {
    ff_error *error = lines->held ? NULL : ff_text_line(lines->text, &lines->raw);
    lines->held = false;
    lines->number = ff_text_line_number(lines->text);
    *line = lines->raw;
    lines->input_failed = error != NULL;
    return ff_lines_fatal(lines, error);
}

ff_error *ff_lines_join(ff_lines *lines, const char *text, size_t length) {
    const size_t size = lines->joined_size + length;
    if (size >= lines->joined_room) {
        char *larger = realloc(lines->joined, 2 * size + 1);
        if (!larger) return ff_lines_fatal(lines, FF_NO_MEMORY());
        lines->joined = larger;
        lines->joined_room = 2 * size + 1;
    }
    memcpy(lines->joined + lines->joined_size, text, length);
    lines->joined[size] = '\0';
    lines->joined_size = size;
    return NULL;
}

/* A row may begin with a spreadsheet's #N/A or #REF!, and is still a row. */
static bool is_error_cell(const char *text) {
    const size_t length = 1 + strspn(text + 1, "ADEFILMNRUV/0");
    const bool marked = length > strlen("#NA") && text[length] && strchr("!?", text[length]);
    return marked || strncmp(text, "#N/A", strlen("#N/A")) == 0;
}

/* Within a line, "#12" is a name, "55%" a number, and "f5//2" a move with its time. */
const char *ff_find_comment(const char *line) {
    const char *first = line + strspn(line, " \t\"");
    for (const char *at = first; *(at += strcspn(at, "#%/")); at++) {
        const bool hash = *at == '#' && !is_error_cell(at);
        const bool slashes = at[0] == '/' && at[1] == '/';
        if (at == first && (hash || slashes || *at == '%')) return line;
        if (hash && !isdigit((unsigned char)at[1])) return at;
        if (*at == '%' && !isdigit((unsigned char)at[-1])) return at;
        if (slashes && isblank((unsigned char)at[-1])) return at;
    }
    return line + strlen(line);
}

static bool is_column_letters(const char *line) {
    const char *letters = "abcdefgh";
    for (; *(line += strspn(line, " \t|")); line++)
        if (tolower((unsigned char)*line) != *letters++) return false;
    return !*letters;
}

/* Eight dashes may be a diagram's empty row, so they are no rule. */
static bool is_rule(const char *line) {
    if (line[strspn(line, " \t\f\v,;|\"-=_`+:.~")]) return is_column_letters(line);
    return !ff_scan_diagram_row(line, (char[FF_BOARD_SIDE]){0});
}

void ff_keep_line(ff_kept_line *kept, const char *text, uint64_t number) {
    snprintf(kept->text, sizeof kept->text, "%s", text);
    kept->number = number;
}

static void pass_comment(ff_lines *lines, const char *line) {
    ff_keep_line(&lines->comment, line, lines->number);
    /* Perhaps "#12 f5d6c3" was meant as a numbered game. */
    if (ff_find_board(lines->comment.text) || ff_has_joined_squares(line, strlen(line)))
        ff_leave_out(&lines->commented_records, lines->number);
}

/* A script may write one record in several steps. Once a wait was in vain, the writer is known to
 * be waiting for answers, and is not kept again. */
static bool more_arrives(ff_lines *lines) {
    const bool ready = ff_text_ready(lines->text, lines->writer_waits ? 0 : PATIENCE_MILLISECONDS);
    lines->writer_waits |= !ready;
    return ready;
}

static ff_error *next_content(ff_lines *lines, bool wait, const char **line) {
    for (;;) {
        *line = NULL;
        if (!wait && !lines->held && !more_arrives(lines)) return NULL;
        FF_TRY(ff_lines_next(lines, line));
        if (!*line) return NULL;
        if (!ff_is_ascii(*line)) {
            free(lines->plain);
            *line = lines->plain = ff_plain_record_text(*line);
            if (!*line) return ff_lines_fatal(lines, FF_NO_MEMORY());
        }
        if (**line && ff_find_comment(*line) == *line)
            pass_comment(lines, *line);
        else if (!is_rule(*line))
            return NULL;
    }
}

ff_error *ff_lines_content(ff_lines *lines, const char **line) {
    return next_content(lines, true, line);
}

ff_error *ff_lines_peek(ff_lines *lines, const char **line) {
    FF_TRY(next_content(lines, !lines->live, line));
    lines->held = *line != NULL;
    return NULL;
}

void ff_lines_say(ff_lines *lines, ff_topic topic, const char *format, ...) {
    if (lines->said >> topic & 1) return;
    lines->said |= 1U << topic;
    char note[NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    ff_progress_notef(lines->progress, "%s: %s", ff_input_name(lines->input), note);
}

void ff_lines_say_ignored(ff_lines *lines, ff_topic topic, const char *text, size_t length) {
    const size_t marks = strspn(text, " \t,;|:.'\"[]()!?*+");
    if (marks >= length) return;
    length -= marks;
    ff_lines_say(lines, topic, "text %s a record is ignored, such as '%.*s' on line %" PRIu64,
                 topic == FF_SAID_NAME ? "before" : "after",
                 length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, text + marks, lines->number);
}

void ff_leave_out(ff_left_out *kind, uint64_t line) {
    if (!kind->count++) kind->first_line = line;
}
