#include "exchange/exports/prefix.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

ff_error *ff_prefix_parse(const char *text, char prefix[FF_PREFIX_SIZE]) {
    if (!text) text = FF_USUAL_PREFIX;
    size_t length = strspn(text, NAME_CHARACTERS);
    if (text[length] || length >= FF_PREFIX_SIZE || !isalpha((unsigned char)*text))
        return FF_USAGE("--prefix '%.60s' is not a name in C; give a letter, and then up to %d "
                        "letters, digits or _",
                        text, FF_PREFIX_SIZE - 2);
    while (text[length - 1] == '_') length--;
    snprintf(prefix, FF_PREFIX_SIZE, "%.*s", (int)length, text);
    if (strcasecmp(prefix, "example") == 0 || strcasecmp(prefix, "ff") == 0)
        return FF_USAGE("--prefix '%s' is one of the export's own names; choose another", prefix);
    return NULL;
}

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void ff_add_with_prefix(ff_bytes *out, const char *code, const char *prefix) {
    while (*code) {
        if (begins(code, FF_USUAL_PREFIX)) {
            ff_bytes_add_text(out, prefix);
            code += strlen(FF_USUAL_PREFIX);
        } else if (begins(code, "FFEVAL")) {
            for (const char *letter = prefix; *letter; letter++)
                ff_bytes_add_little(out, (uint64_t)toupper(*letter), 1);
            code += strlen(FF_USUAL_PREFIX);
        } else if (begins(code, "ff_")) {
            ff_bytes_print(out, "%s_", prefix);
        }
        size_t length = strspn(code, NAME_CHARACTERS); /* the rest of this word */
        length += strcspn(code + length, NAME_CHARACTERS);
        ff_bytes_add(out, code, length);
        code += length;
    }
}
