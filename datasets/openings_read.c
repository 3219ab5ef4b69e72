/* Reading a user's list of openings. */
#include "base/text/text.h"
#include "core/notation.h"
#include "datasets/openings.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define COLUMN_SEPARATORS ",;\t"
enum { MAX_LINE = 4096, MAX_TITLE_LINES = 3 };

static char *without_comment(char *line) {
    line[strcspn(line, "#%")] = '\0';
    char *slashes = strstr(line, "//");
    if (slashes) *slashes = '\0';
    for (char *quote = line; (quote = strchr(quote, '"'));) *quote = ' ';
    return ff_text_trim(line);
}

/* Whether the text begins as moves or a board do, however it goes on. */
static bool looks_like_opening(const char *text) {
    if (strspn(text, "XxOo*-.BbWw ") >= 16 && strpbrk(text, "XxOo*BbWw")) return true;
    text += strspn(text, "0123456789.) " COLUMN_SEPARATORS);
    return isalpha((unsigned char)text[0]) && isdigit((unsigned char)text[1]);
}

/* The one column that holds an opening, if the others are numbers or stand under a header. */
static const char *opening_column(char *line, bool header) {
    const char *found = NULL, *separators = header ? COLUMN_SEPARATORS : COLUMN_SEPARATORS " ";
    for (char *rest = line, *cell = NULL; (cell = strsep(&rest, separators));) {
        cell = ff_text_trim(cell);
        if (!found && looks_like_opening(cell))
            found = cell;
        else if (header ? looks_like_opening(cell) : cell[strspn(cell, "+-.0123456789")] != '\0')
            return NULL;
    }
    return found && strlen(found) > 2 ? found : NULL;
}

static ff_error *parse(char *line, bool header, ff_game *game) {
    ff_error *error = ff_game_parse(line, game);
    const char *column = error ? opening_column(line, header) : NULL;
    if (!column) return error;
    ff_error_free(error);
    return ff_game_parse(column, game);
}

static bool has_opening(const char *line) {
    for (; line; line = strpbrk(line + 1, COLUMN_SEPARATORS))
        if (looks_like_opening(line + (*line == '\t' || *line == ',' || *line == ';'))) return true;
    return false;
}

static ff_error *add_line(ff_openings *openings, char *line, bool header, bool reversi) {
    if (strlen(line) > MAX_LINE) return FF_FAIL("the line is too long for an opening");
    ff_game game;
    FF_TRY(parse(line, header, &game));
    if (reversi && ff_board_equal(game.start, FF_START))
        return FF_FAIL("with --start reversi, an opening begins with the four centre squares");
    return ff_openings_add(openings, &game);
}

static ff_error *read_text(ff_openings *openings, ff_text *text, bool reversi) {
    bool header = false;
    for (int titles = 0;;) {
        char *line = NULL;
        FF_TRY(ff_text_line(text, &line));
        if (!line) break;
        line = without_comment(line);
        if (!line[strspn(line, COLUMN_SEPARATORS " ")]) continue;
        if (!openings->count && !has_opening(line) && titles++ < MAX_TITLE_LINES) {
            header = strpbrk(line, COLUMN_SEPARATORS);
            continue;
        }
        ff_error *error = add_line(openings, line, header, reversi);
        if (error)
            return FF_WRAP(error, "%s, line %" PRIu64, ff_text_name(text),
                           ff_text_line_number(text));
    }
    if (openings->count) return NULL;
    return FF_FAIL("%s has no openings; write one on each line, such as f5d6c3d3",
                   ff_text_name(text));
}

ff_error *ff_openings_read(ff_openings *openings, const ff_opening_file *file, bool reversi,
                           const ff_progress *progress) {
    (void)progress;
    ff_text *text = NULL;
    FF_TRY(ff_text_open(file->path, &text));
    ff_error *error = read_text(openings, text, reversi);
    ff_text_close(text);
    return error;
}
