#include "arena/words.h"
#include "base/memory.h"
#include <ctype.h>
#include <jansson.h>
#include <popt.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CHARACTER_BYTES = 4 };

/* Stands in for a quote's content, since popt would drop an empty word such as ''. */
#define KEEP_WORD '\x01'

static bool is_utf8(const char *text, size_t length) {
    json_auto_t *valid = json_stringn(text, length);
    return valid;
}

/* The bytes in the printable character at `text`, or 0 if there is none. */
static size_t character_length(const char *text) {
    const unsigned char lead = (unsigned char)text[0];
    if (isascii(lead)) return lead >= ' ' && lead != '\x7f';
    const bool is_control = lead == 0xc2 && (unsigned char)text[1] < 0xa0; /* U+0080 to U+009F */
    for (size_t length = 2; !is_control && length <= strnlen(text, MAX_CHARACTER_BYTES); length++)
        if (is_utf8(text, length)) return length;
    return 0;
}

void ff_copy_printable(char *out, size_t size, const char *text) {
    size_t used = 0;
    while (*text) {
        const size_t length = character_length(text);
        const size_t step = length ? length : 1;
        if (used + step >= size) break;
        memcpy(out + used, length ? text : "?", step);
        used += step;
        text += step;
    }
    out[used] = '\0';
}

char *ff_expand_home(const char *path) {
    const char *home = getenv("HOME");
    if (!home || strncmp(path, "~/", 2) != 0) return strdup(path);
    char *full = NULL;
    return asprintf(&full, "%s%s", home, path + 1) < 0 ? NULL : full;
}

/* Steps over one character, with the backslash that escapes it by the shell's rules. `quote` is
 * the quote that is open, or 0. */
static const char *step(const char *text, char *quote) {
    if (*text == '\\' && text[1] && *quote != '\'' && (!*quote || strchr("\"\\", text[1])))
        return text + 2;
    if (*text == *quote)
        *quote = 0;
    else if (!*quote && strchr("\"'", *text))
        *quote = *text;
    return text + 1;
}

size_t ff_unquoted_span(const char *text, bool (*ends)(const char *place)) {
    const char *end = text;
    for (char quote = 0; *end && (quote || !ends(end));) end = step(end, &quote);
    return (size_t)(end - text);
}

/* popt reads backslashes within quotes in its own way, so each quoted character gets a backslash
 * instead. `out` has twice the room. Returns false if a quote is left open. */
static bool replace_quotes(const char *text, char *out) {
    char quote = 0;
    while (*text) {
        const char before = quote;
        const char *next = step(text, &quote);
        if (quote || *text == '\\') *out++ = '\\';
        *out++ = quote == before ? next[-1] : KEEP_WORD;
        text = next;
    }
    *out = '\0';
    return !quote;
}

static void remove_keepers(char *word) {
    for (char *keeper = NULL; (keeper = strchr(word, KEEP_WORD));)
        memmove(keeper, keeper + 1, strlen(keeper));
}

ff_error *ff_split_command(const char *command, const char ***words) {
    FF_SCOPED char *escaped = FF_OWN(malloc(2 * strlen(command) + 1));
    if (!escaped) return FF_NO_MEMORY();
    if (!replace_quotes(command, escaped)) return FF_USAGE("a quote in the command is not closed");
    int count = 0;
    const int failure = poptParseArgvString(escaped, &count, words);
    if (failure == POPT_ERROR_NOARG) return FF_USAGE("the command is empty");
    if (failure) return FF_FAIL("cannot split the command: %s", poptStrerror(failure));
    for (int i = 0; i < count; i++) remove_keepers((char *)(*words)[i]);
    return *(*words)[0] ? NULL : FF_USAGE("the name of the program is empty");
}
