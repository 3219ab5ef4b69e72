#include "base/error.h"
#include "base/system/c_locale.h"
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const ff_error no_memory = {.kind = FF_FAILED, .message = "out of memory"};

/* In UTF-8 a byte's leading ones count: none for ASCII, one in the rest of a character, and in its
 * first byte as many as it has bytes. */
static int leading_ones(char byte) {
    return __builtin_clz(~((unsigned)(unsigned char)byte << 24));
}

void ff_drop_cut_characters(char *text) {
    char *kept = text;
    while (*text) {
        const int needed = leading_ones(*text);
        int found = 1;
        while (found < needed && leading_ones(text[found]) == 1) found++;
        if (found >= needed) kept = (char *)memmove(kept, text, (size_t)found) + found;
        text += found;
    }
    *kept = '\0';
}

ff_error *ff_error_new(ff_error_kind kind, ff_error *cause, const char *format, ...) {
    ff_error *error = malloc(sizeof *error);
    if (!error) return cause ? cause : (ff_error *)&no_memory;
    error->kind = cause && kind == FF_FAILED ? cause->kind : kind;
    error->cause = cause;
    FF_IN_C_LOCALE;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    ff_drop_cut_characters(error->message);
    return error;
}

ff_error *ff_error_from_errno(void) {
    return FF_FAIL("%s", strerror(errno));
}

char *ff_error_text(const ff_error *error, char *text, size_t size) {
    size_t used = 0;
    text[0] = '\0';
    for (; error && used < size; error = error->cause)
        used += (size_t)snprintf(text + used, size - used, used ? ": %s" : "%s", error->message);
    ff_drop_cut_characters(text);
    FF_IN_C_LOCALE;
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    return text;
}

void ff_error_free(ff_error *error) {
    while (error && error != &no_memory) {
        ff_error *cause = error->cause;
        free(error);
        error = cause;
    }
}
