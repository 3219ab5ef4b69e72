#include "exchange/exports/amalgam.h"
#include "exchange/exports/prefix.h"
#include "exchange/sources.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 128 };

/* ---- Tokens: words, comments, quoted texts, and any other character by itself ---- */

typedef struct {
    const char *text;
    size_t length;
} token;

static bool is_word_character(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static token token_at(const char *text) {
    const char *end = text + 1;
    if (text[0] == '/' && text[1] == '*') {
        end = strstr(text, "*/") + strlen("*/");
    } else if (text[0] == '/' && text[1] == '/') {
        end = text + strcspn(text, "\n");
    } else if (*text == '"' || *text == '\'') {
        while (*end != *text) end += *end == '\\' ? 2 : 1;
        end++;
    } else if (is_word_character(*text)) {
        while (is_word_character(*end)) end++;
    }
    return (token){.text = text, .length = (size_t)(end - text)};
}

static bool is_word(token word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void list_add(ff_bytes *list, token word) {
    ff_bytes_print(list, " %.*s ", (int)word.length, word.text);
}

static bool list_has(const ff_bytes *list, token word) {
    char spaced[PATH_SIZE];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)word.length, word.text);
    return list->size && memmem(list->data, list->size, spaced, strlen(spaced));
}

/* ---- Finding the names that a file declares for itself ---- */

typedef struct {
    int depth;        /* of brackets of all kinds */
    bool in_enum;     /* in a declaration, outside any function, that has the word enum */
    bool initialiser; /* after that declaration's = */
    char previous;    /* the first character of the last token that counts */
} place;

static bool declares(const place *at, token word) {
    if (!isalpha((unsigned char)*word.text) || strncasecmp(word.text, "ff", 2) == 0) return false;
    if (at->in_enum && at->depth == 1) return at->previous == '{' || at->previous == ',';
    const char *after = word.text + word.length;
    return !at->depth && !at->initialiser && strchr("([=;", after[strspn(after, " \n")]);
}

static void advance(place *at, token next) {
    const char first = *next.text;
    if (isspace((unsigned char)first) || (first == '/' && next.length > 1)) return;
    at->depth += (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
    at->previous = first;
    if (at->depth) return;
    at->in_enum = (at->in_enum || is_word(next, "enum")) && first != '}';
    at->initialiser = (at->initialiser || first == '=') && first != ';';
}

static const char *end_of_directive(const char *text) {
    while (*text && (*text != '\n' || text[-1] == '\\')) text += token_at(text).length;
    return text;
}

static void find_private_names(const char *text, ff_bytes *names) {
    place at = {0};
    while (*text) {
        if (begins(text, "#define ")) list_add(names, token_at(text + strlen("#define ")));
        if (*text == '#') {
            text = end_of_directive(text);
            continue;
        }
        const token next = token_at(text);
        if (declares(&at, next)) list_add(names, next);
        advance(&at, next);
        text += next.length;
    }
}

/* ---- Copying ---- */

static void add_file(ff_amalgam *amalgam, const char *path, const char *text);

/* Whether the line at `text` is dealt with, and so is left out. */
static bool replace_directive(ff_amalgam *amalgam, const char *text) {
    if (begins(text, "#pragma once")) return true;
    if (!begins(text, "#include \"")) return false;
    char path[PATH_SIZE];
    text += strlen("#include \"");
    snprintf(path, sizeof path, "%.*s", (int)strcspn(text, "\""), text);
    const char *included = ff_source_text(path);
    if (included) add_file(amalgam, path, included);
    return included;
}

static bool is_member(const char *start, const char *word) {
    return word - start >= 2 && (word[-1] == '.' || begins(word - 2, "->"));
}

static void add_file(ff_amalgam *amalgam, const char *path, const char *text) {
    const token name = {.text = path, .length = strlen(path)};
    if (list_has(&amalgam->added, name)) return;
    if (fnmatch("*.def", path, 0) != 0) list_add(&amalgam->added, name); /* a table may repeat */
    const int number = ++amalgam->files;
    ff_bytes own = {0};
    if (fnmatch("*.c", path, 0) == 0) find_private_names(text, &own);
    ff_bytes_print(&amalgam->code, "\n/* ======== %s ======== */\n", path);
    for (const char *at = text; *at;) {
        if (replace_directive(amalgam, at)) {
            at = end_of_directive(at) + 1;
            continue;
        }
        const token next = token_at(at);
        ff_bytes_add(&amalgam->code, next.text, next.length);
        if (is_word_character(*at) && !is_member(text, at) && list_has(&own, next) &&
            list_has(&amalgam->names, next))
            ff_bytes_print(&amalgam->code, "_%d", number);
        at += next.length;
    }
    ff_bytes_add(&amalgam->names, own.data, own.size);
    amalgam->code.failed |= own.failed;
    free(own.data);
}

void ff_amalgam_add(ff_amalgam *amalgam, const char *pattern) {
    for (const ff_source_file *file = ff_source_files; file->path; file++)
        if (fnmatch(pattern, file->path, 0) == 0) add_file(amalgam, file->path, file->text);
}

void ff_amalgam_finish(ff_amalgam *amalgam, const char *prefix, ff_bytes *out) {
    ff_bytes_add(&amalgam->code, "", 1);
    out->failed |= amalgam->code.failed || amalgam->added.failed || amalgam->names.failed;
    if (!out->failed) ff_add_with_prefix(out, (const char *)amalgam->code.data, prefix);
    free(amalgam->code.data);
    free(amalgam->added.data);
    free(amalgam->names.data);
}
