#include "datasets/records/source.h"
#include "base/memory.h"
#include "base/text/plain.h"
#include "datasets/records/boards.h"
#include "datasets/records/transcript.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NOTE_BYTES = 1024, PATIENCE_MILLISECONDS = 100 };

void ff_source_close(ff_source *source) {
    ff_text_close(source->text);
    free(source->plain);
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
        to = mempcpy(to, symbols[i].plain, strlen(symbols[i].plain));
    }
    *to = '\0';
    return plain;
}

ff_error *ff_source_fail(ff_source *source, ff_error *error) {
    if (error) source->broken = true;
    return error;
}

static ff_error *read_line(ff_source *source, char **line) {
    FF_TRY(ff_text_line(source->text, &source->raw));
    *line = source->raw;
    if (!*line || ff_is_ascii(*line)) return NULL;
    free(source->plain);
    *line = source->plain = ff_plain_record_text(source->raw);
    return *line ? NULL : FF_NO_MEMORY();
}

ff_error *ff_source_line(ff_source *source, char **line) {
    if (source->replaying) {
        source->replaying = false;
        source->line = source->replay.number;
        *line = source->replay.text;
        return NULL;
    }
    *line = source->rest;
    source->rest = NULL;
    ff_error *error = *line ? NULL : read_line(source, line);
    source->line = ff_text_line_number(source->text);
    return ff_source_fail(source, error);
}

bool ff_is_comment(const char *line) {
    while (*line == ' ' || *line == '\t' || *line == '"') line++;
    if (*line != '#') return *line == '%' || (line[0] == '/' && line[1] == '/');
    /* A row may begin with a spreadsheet's #N/A or #REF!, and is still a row. */
    const size_t code = 1 + strspn(line + 1, "ADEFILMNRUV/0");
    const bool error_cell = code > strlen("#NA") && line[code] && strchr("!?", line[code]);
    return !error_cell && strncmp(line, "#N/A", strlen("#N/A")) != 0;
}

char *ff_find_comment(const char *line) {
    for (;; line++) {
        line += strcspn(line, "#%/");
        if (*line != '/' || line[1] == '/') return (char *)line;
    }
}

/* Whether the line is these characters in any case, perhaps with spaces and bars between. */
static bool spells(const char *line, const char *characters) {
    for (; *line; line++) {
        if (*line == ' ' || *line == '\t' || *line == '|') continue;
        if (tolower((unsigned char)*line) != *characters++) return false;
    }
    return !*characters;
}

bool ff_is_rule(const char *line) {
    return !line[strspn(line, " \t\f\v,;|\"-=_`+:.~")] || spells(line, "abcdefgh");
}

void ff_keep_line(ff_kept_line *kept, const char *text, uint64_t number) {
    const size_t length = strnlen(text, sizeof kept->text - 1);
    memcpy(kept->text, text, length);
    kept->text[length] = '\0';
    kept->number = number;
}

static void pass_comment(ff_source *source, const char *line) {
    ff_keep_line(&source->comment, line, source->line);
    /* Perhaps "#12 f5d6c3" was meant as a numbered game. */
    if (ff_find_board(source->comment.text) || ff_has_run_of_squares(source->comment.text))
        ff_leave_out(source, &source->commented_records);
}

/* A script may write one record in several steps. Once a wait was in vain, the writer is known to
 * be waiting for answers, and is not kept again. */
static bool more_arrives(ff_source *source) {
    const bool ready =
        ff_text_ready(source->text, source->writer_waits ? 0 : PATIENCE_MILLISECONDS);
    source->writer_waits |= !ready;
    return ready;
}

static ff_error *next_content(ff_source *source, bool wait, char **line) {
    if (!source->rest) source->empty_rows = 0;
    for (;;) {
        *line = NULL;
        if (!wait && !source->rest && !more_arrives(source)) return NULL;
        FF_TRY(ff_source_line(source, line));
        if (!*line) return NULL;
        if (!**line)
            source->empty_rows = 0;
        else if (ff_is_comment(*line))
            pass_comment(source, *line);
        else if (!ff_is_rule(*line))
            return NULL;
        else if (spells(*line, "--------") || spells(*line, "........"))
            source->empty_rows++;
    }
}

ff_error *ff_source_content(ff_source *source, char **line) {
    return next_content(source, true, line);
}

ff_error *ff_source_peek(ff_source *source, char **line) {
    FF_TRY(next_content(source, !source->live, line));
    source->rest = *line;
    return NULL;
}

bool ff_source_has_said(const ff_source *source, ff_topic topic) {
    return source->said >> topic & 1;
}

void ff_source_say(ff_source *source, ff_topic topic, const char *format, ...) {
    if (ff_source_has_said(source, topic)) return;
    source->said |= 1U << topic;
    char note[NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    ff_progress_notef(source->progress, "%s: %s", ff_input_name(source->input), note);
}

void ff_leave_out(const ff_source *source, ff_left_out *kind) {
    if (!kind->count++) kind->first_line = source->line;
}
