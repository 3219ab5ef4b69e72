#include "datasets/records/json_values.h"
#include <inttypes.h>

#define SPACE " \t"
#define PUNCTUATION "[]{}:,"
#define BETWEEN_VALUES SPACE ",`" /* a backquote closes a block that was pasted from Markdown */

/* About what Jansson allocates for each token. */
enum { STRING_BYTES = 80, MEMBER_BYTES = 80, LIST_BYTES = 144, OBJECT_BYTES = 256 };
enum { MEGABYTE = 1 << 20, MOST_BYTES = 256 * MEGABYTE, MAX_DEPTH = 64 };

/* Moves to the next character that is not `skipped`, over any lines. It is 0 at the end. */
static ff_error *skip(ff_lines *lines, ff_json_values *self, const char *skipped) {
    while (!self->at || !*(self->at += strspn(self->at, skipped))) {
        const char *line = NULL;
        FF_TRY(ff_lines_next(lines, &line));
        self->at = line ? line : "";
        if (!line) break;
    }
    return NULL;
}

static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

static size_t bytes_of_token(char first) {
    if (first == '[' || first == '{') return first == '[' ? LIST_BYTES : OBJECT_BYTES;
    if (first == ':') return MEMBER_BYTES;
    return strchr(PUNCTUATION, first) ? 0 : STRING_BYTES;
}

/* Copies one token, with quotes around a bare word. */
static ff_error *copy_token(ff_lines *lines, ff_json_values *self) {
    const char *token = self->at;
    const bool bare = *token != '"' && !strchr(PUNCTUATION, *token);
    size_t length = *token == '"' ? string_length(token) : 1;
    if (bare) length = strcspn(token, SPACE PUNCTUATION "\"");
    self->at += length;
    self->bytes += bytes_of_token(*token) + 2 * length; /* the copy, and Jansson's */
    FF_TRY(ff_lines_join(lines, "\"", bare));
    FF_TRY(ff_lines_join(lines, token, length));
    return ff_lines_join(lines, "\"", bare);
}

/* Copies the value that begins here, and refuses it before Jansson could take too much memory. */
static ff_error *copy_value(ff_lines *lines, ff_json_values *self) {
    const uint64_t share = lines->reading->memory / 2;
    const uint64_t most = share && share < MOST_BYTES ? share : MOST_BYTES;
    lines->joined_size = 0;
    for (int depth = 0;;) {
        if (!*self->at) return FF_FAIL("the JSON is cut short");
        depth += (*self->at == '[' || *self->at == '{') - (*self->at == ']' || *self->at == '}');
        if (depth > MAX_DEPTH) return FF_FAIL("the JSON is nested more than %d deep", MAX_DEPTH);
        FF_TRY(copy_token(lines, self));
        if (self->bytes > most)
            return FF_FAIL("a JSON value needs more than %" PRIu64
                           " MB of memory%s; write one list "
                           "of records, or a record on each line",
                           (most + MEGABYTE - 1) / MEGABYTE,
                           most < MOST_BYTES ? ", which is half of --memory" : "");
        if (depth <= 0) return NULL;
        FF_TRY(skip(lines, self, SPACE));
    }
}

/* Passes the brackets of lists at the top. */
static ff_error *find_value(ff_lines *lines, ff_json_values *self, bool same_list, bool *found) {
    for (self->is_first = false;; self->at++) {
        FF_TRY(skip(lines, self, BETWEEN_VALUES));
        if (*self->at != (self->in_list ? ']' : '[')) break;
        self->is_first = self->in_list = !self->in_list;
        if (!same_list) continue;
        self->at++;
        return NULL;
    }
    *found = *self->at || self->in_list;
    return NULL;
}

ff_error *ff_json_values_next(ff_lines *lines, ff_json_values *values, bool same_list,
                              json_t **value) {
    *value = NULL;
    bool found = false;
    FF_TRY(find_value(lines, values, same_list, &found));
    if (!found) return NULL;
    if (!same_list) values->line = lines->number;
    FF_TRY(copy_value(lines, values));
    json_error_t problem;
    *value =
        json_loadb(lines->joined, lines->joined_size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    return *value ? NULL : FF_FAIL("the JSON is damaged: %s", problem.text);
}
