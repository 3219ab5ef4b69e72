/* The lines of a file of records. */
#include "datasets/records/format.h"
#include <string.h>

/* Text pasted from pages and word processors has no-break and zero-width spaces. */
static void plain_spaces(char *line) {
    for (char *at = line; (at = strpbrk(at, "\xc2\xe2")); at++) {
        if (strncmp(at, "\u00a0", 2) == 0) memset(at, ' ', 2);
        if (strncmp(at, "\u200b", 3) == 0 || strncmp(at, "\u202f", 3) == 0) memset(at, ' ', 3);
    }
}

ff_error *ff_source_line(ff_source *source, char **line) {
    *line = source->rest;
    source->rest = NULL;
    if (*line) return NULL;
    ff_error *error = ff_text_line(source->text, line);
    source->broken = error != NULL;
    if (*line) plain_spaces(*line);
    return error;
}

bool ff_is_comment(const char *line) {
    line += strspn(line, " \t\"");
    if (*line != '#') return *line == '%' || strncmp(line, "//", 2) == 0;
    /* A row may begin with a spreadsheet's #N/A or #REF!, and is still a row. */
    const size_t code = 1 + strspn(line + 1, "ADEFILMNRUV/0");
    const bool error_cell = code > 3 && line[code] && strchr("!?", line[code]);
    return !error_cell && strncmp(line, "#N/A", 4) != 0;
}

ff_error *ff_source_content(ff_source *source, char **line) {
    for (;;) {
        FF_TRY(ff_source_line(source, line));
        if (!*line) return NULL;
        if (!ff_is_comment(*line) && (*line)[strspn(*line, " \t\f\v,;|\"-=_`")]) return NULL;
    }
}

ff_error *ff_source_row(ff_source *source, ff_record *record, char **line) {
    do {
        FF_TRY(ff_source_content(source, line));
    } while (*line && strcmp(*line, source->header) == 0);
    record->line = ff_text_line_number(source->text);
    return NULL;
}

char *ff_cut_comment(char *line) {
    line[strcspn(line, "#%")] = '\0';
    char *slashes = strstr(line, "//");
    if (slashes) *slashes = '\0';
    return ff_text_trim(line);
}
