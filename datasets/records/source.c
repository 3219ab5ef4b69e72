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
    return *line == '#' || *line == '%' || strncmp(line, "//", 2) == 0;
}

ff_error *ff_source_content(ff_source *source, char **line) {
    for (;;) {
        FF_TRY(ff_source_line(source, line));
        if (!*line) return NULL;
        if (!ff_is_comment(*line) && (*line)[strspn(*line, " \t\f\v,;|\"-=_")]) return NULL;
    }
}

char *ff_cut_comment(char *line) {
    line[strcspn(line, "#%")] = '\0';
    char *slashes = strstr(line, "//");
    if (slashes) *slashes = '\0';
    return ff_text_trim(line);
}
