/* GGF and SGF share one syntax, "(;NAME[value]...)", and the value of GM tells them apart. This
 * cuts a file into games; core/ggf.c and sgf.c read one. */
#include "core/ggf.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <strings.h>

#define GAME_START "(;GM["

typedef struct {
    const char *at; /* within the current line; NULL once that is used up */
    bool ggf;       /* the last game was */
    bool in_value;
    uint64_t depth; /* of brackets */
} tree_file;

/* Where a game begins in the line, or NULL. */
static const char *find_game(const char *line) {
    for (const char *at = line; (at = strchr(at, '(')); at++) {
        const char next = at[1 + strspn(at + 1, " \t")];
        if (next == ';' || (!next && at == line + strspn(line, " \t"))) return at;
    }
    return NULL;
}

static ff_error *recognise(ff_lines *lines, void *state, const char *line, bool *recognised) {
    (void)state;
    /* A table may have a game in a cell. */
    const bool in_table = lines->header.number && strpbrk(lines->header.text, ",;\t") &&
                          strpbrk(line, ",\t\"") && *line != '(';
    *recognised = find_game(line) && *line != '[' && !in_table;
    return NULL;
}

/* Leaves `at` on the next game's bracket, or NULL at the end. */
static ff_error *find_next_game(ff_lines *lines, tree_file *self, ff_record *record) {
    if (self->at) self->at = find_game(self->at);
    while (!self->at) {
        const char *line = NULL;
        FF_TRY(ff_lines_next(lines, &line));
        record->line = lines->number;
        if (!line) return NULL;
        if (*line != '(' && (ff_find_comment(line) == line || !line[strspn(line, " \t`")]))
            continue;
        self->at = find_game(line);
        if (!self->at && (strstr(line, "]B[") || strstr(line, ";B[")))
            return FF_FAIL("these moves belong to no game: it must begin with '(;'");
        if (!self->at) ff_leave_out(&lines->titles, lines->number);
    }
    record->line = lines->number;
    return NULL;
}

/* At a "[" after two letters. GGF names its game in words, and only it has BO. */
static bool shows_ggf(const char *bracket) {
    const int first = toupper((unsigned char)bracket[-2]),
              second = toupper((unsigned char)bracket[-1]);
    return (first == 'G' && second == 'M' && isalpha((unsigned char)bracket[1])) ||
           (first == 'B' && second == 'O');
}

/* Moves `at` to the end of the game or of the line. False if another game begins first, which
 * only a comment in SGF may quote. */
static bool scan_line(tree_file *self) {
    const char *start = self->at;
    for (const char *at = start;; at++) {
        at += strcspn(at, self->in_value ? "](\\" : "[()");
        self->at = at;
        if (!*at) return true;
        if (*at == '(' && self->depth && (self->ggf || !self->in_value) &&
            strncasecmp(at, GAME_START, strlen(GAME_START)) == 0)
            return false;
        if (self->in_value) {
            self->in_value = *at != ']';
            if (*at == '\\' && !self->ggf && at[1]) at++; /* only SGF has escapes */
            continue;
        }
        self->in_value = *at == '[';
        if (self->in_value && !self->ggf && at - start >= 2) self->ggf = shows_ggf(at);
        if (*at == '(') self->depth++;
        if (*at == ')' && !--self->depth) break;
    }
    self->at++;
    return true;
}

/* Copies the game that begins here, over any lines. */
static ff_error *copy_game(ff_lines *lines, tree_file *self) {
    *self = (tree_file){.at = self->at};
    for (lines->joined_size = 0; self->at;) {
        const char *start = self->at;
        if (!scan_line(self))
            return FF_FAIL("the game is cut short: another begins before its ')'");
        FF_TRY(ff_lines_join(lines, start, (size_t)(self->at - start)));
        if (!self->depth) return NULL;
        if (lines->joined_size > FF_TEXT_LINE_MAX)
            return ff_lines_fatal(lines, FF_FAIL("the game is longer than 16 MB"));
        FF_TRY(ff_lines_join(lines, "\n", 1));
        FF_TRY(ff_lines_next(lines, &self->at));
    }
    return FF_FAIL("the game is cut short: the file ends before its ')'");
}

static ff_error *read_ggf(const char **text, ff_record *record, ff_found *found) {
    ff_ggf_game read;
    FF_TRY(ff_ggf_scan(text, &read));
    *found = read.other_game ? FF_FOUND_OTHER_GAME : FF_FOUND_RECORD;
    record->game = read.game;
    record->tags = read.tags;
    return NULL;
}

/* An archive has sound GGF games, each within a line, and those need no copy. */
static bool read_in_place(tree_file *self, ff_record *record, ff_found *found) {
    const char *text = self->at;
    if (strncmp(text, GAME_START, strlen(GAME_START)) != 0 || !shows_ggf(strchr(text, '[')))
        return false;
    ff_error *error = read_ggf(&text, record, found);
    ff_error_free(error);
    const char *another = error ? NULL : strstr(self->at + 1, GAME_START);
    if (error || (another && another < text)) return false;
    *self = (tree_file){.at = text, .ggf = true};
    return true;
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    tree_file *self = state;
    FF_TRY(find_next_game(lines, self, record));
    if (!self->at || read_in_place(self, record, found)) return NULL;
    FF_TRY(copy_game(lines, self));
    const char *text = lines->joined;
    ff_error *error =
        self->ggf ? read_ggf(&text, record, found) : ff_sgf_read(&text, record, found);
    for (const char *c = lines->joined; error && c < text; c++) record->line += *c == '\n';
    return error;
}

static const char *name(const void *state) {
    return ((const tree_file *)state)->ggf ? "GGF" : "SGF";
}

const ff_record_format ff_tree_format = {
    .state_bytes = sizeof(tree_file), .recognise = recognise, .next = next, .name = name};
