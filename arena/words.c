#include "arena/words.h"
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

void ff_copy_printable(char *out, size_t size, const char *text) {
    size_t used = 0;
    while (*text) {
        ucs4_t character = 0;
        const int length = u8_strmbtouc(&character, (const uint8_t *)text);
        const bool printable = length > 0 && !uc_is_general_category(character, UC_CONTROL);
        const size_t bytes = printable ? (size_t)length : 1;
        if (used + bytes >= size) break;
        memcpy(out + used, printable ? text : "?", bytes);
        used += bytes;
        text += length > 0 ? length : 1;
    }
    out[used] = '\0';
}

char *ff_expand_home(const char *path) {
    const char *home = getenv("HOME");
    if (!home || strncmp(path, "~/", 2) != 0) return strdup(path);
    char *full = NULL;
    return asprintf(&full, "%s%s", home, path + 1) < 0 ? NULL : full;
}

ff_error *ff_split_command(const char *command, const char ***words) {
    const int failure = poptParseArgvString(command, &(int){0}, words);
    if (failure == POPT_ERROR_NOARG) return FF_USAGE("the command is empty");
    return failure ? FF_USAGE("cannot split the command: %s", poptStrerror(failure)) : NULL;
}
