#include "arena/words.h"
#include "base/memory.h"
#include <ctype.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The bytes in the printable character at `text`, or 0 if there is none. */
static size_t character_length(const char *text) {
    const unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80) return lead >= ' ' && lead != 0x7f;
    if (lead == 0xc2 && (unsigned char)text[1] < 0xa0) return 0;
    const size_t length = strnlen(text, lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2);
    json_t *valid = json_stringn(text, length);
    const size_t found = valid ? length : 0;
    json_decref(valid);
    return found;
}

void ff_copy_printable(char *out, size_t size, const char *text) {
    size_t used = 0;
    while (*text) {
        const size_t length = character_length(text), step = length ? length : 1;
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

size_t ff_option_key_length(const char *text) {
    if (*text != ',') return 0;
    const size_t length = strspn(text + 1, "abcdefghijklmnopqrstuvwxyz");
    return text[length + 1] == '=' ? length : 0;
}

static bool ends_command(const char *text) {
    return !*text || ff_option_key_length(text);
}

/* Returns the text after the word, or NULL if a quote is left open. */
static const char *read_word(const char *text, char *word) {
    char quote = 0;
    for (; quote ? *text != '\0' : !ends_command(text) && !isspace((unsigned char)*text); text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else if (*text == '\\' && text[1] && quote != '\'' && (!quote || strchr("\"\\", text[1])))
            *word++ = *++text;
        else
            *word++ = *text;
    }
    *word = '\0';
    return quote ? NULL : text;
}

ff_error *ff_split_command(const char *text, char **words, int most, const char **rest) {
    FF_SCOPED char *word = FF_OWN(malloc(strlen(text) + 1));
    if (!word) return FF_NO_MEMORY();
    for (int count = 0;; count++) {
        while (isspace((unsigned char)*text)) text++;
        *rest = text;
        if (ends_command(text)) return count ? NULL : FF_USAGE("the command is empty");
        if (count == most) return FF_USAGE("the command has more than %d words", most);
        text = read_word(text, word);
        if (!text) return FF_USAGE("a quote in the command is not closed");
        if (!count && !*word) return FF_USAGE("the name of the program is empty");
        words[count] = count ? strdup(word) : ff_expand_home(word);
        if (!words[count]) return FF_NO_MEMORY();
    }
}
