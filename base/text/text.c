#include "base/text/text.h"
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef enum { UNDECIDED, UTF8, UTF16_LITTLE, UTF16_BIG } encoding;
enum { BUFFER = FF_TEXT_PEEK_MAX, END = -1, REPLACEMENT = 0xfffd };

struct ff_text {
    char *name;
    int descriptor; /* -1 when reading `memory` */
    const uint8_t *memory;
    size_t memory_left;
    bool started, zipped, within_member, ended, after_cr;
    z_stream zip;
    encoding encoding;
    uint64_t line_number;
    char *line;
    size_t length, room;
    size_t begin, end; /* what is unread of `bytes` */
    uint8_t bytes[BUFFER], packed[BUFFER];
};

ff_error *ff_text_open_memory(const char *name, const void *data, size_t size, ff_text **out) {
    ff_text *text = *out = calloc(1, sizeof *text);
    if (!text) return FF_NO_MEMORY();
    text->descriptor = -1;
    text->memory = data;
    text->memory_left = size;
    if ((text->name = strdup(name))) return NULL;
    free(text);
    *out = NULL;
    return FF_NO_MEMORY();
}

ff_error *ff_text_open(const char *path, ff_text **out) {
    *out = NULL;
    const bool standard = !path || strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return FF_ERRNO("cannot open '%s'", name);
    ff_error *error = ff_text_open_memory(name, NULL, 0, out);
    if (*out)
        (*out)->descriptor = descriptor;
    else
        close(descriptor);
    return error;
}

void ff_text_close(ff_text *text) {
    if (!text) return;
    if (text->descriptor >= 0) close(text->descriptor);
    if (text->zipped) inflateEnd(&text->zip);
    free(text->name);
    free(text->line);
    free(text);
}

const char *ff_text_name(const ff_text *text) {
    return text->name;
}

uint64_t ff_text_line_number(const ff_text *text) {
    return text->line_number;
}

static ff_error *read_source(ff_text *text, uint8_t *into, size_t room, size_t *size) {
    if (text->descriptor < 0) {
        *size = room < text->memory_left ? room : text->memory_left;
        if (!*size) return NULL;
        memcpy(into, text->memory, *size);
        text->memory += *size;
        text->memory_left -= *size;
        return NULL;
    }
    ssize_t got = 0;
    while ((got = read(text->descriptor, into, room)) < 0)
        if (errno != EINTR) return FF_ERRNO("cannot read '%s'", text->name);
    *size = (size_t)got;
    return NULL;
}

static ff_error *unzip_more(ff_text *text) {
    z_stream *zip = &text->zip;
    if (!zip->avail_in) {
        size_t size = 0;
        FF_TRY(read_source(text, text->packed, BUFFER, &size));
        zip->next_in = text->packed;
        zip->avail_in = (uInt)size;
    }
    text->ended = !zip->avail_in && !text->within_member;
    if (text->ended) return NULL;
    zip->next_out = text->bytes + text->end;
    zip->avail_out = (uInt)(BUFFER - text->end);
    const int status = inflate(zip, Z_NO_FLUSH);
    text->end = BUFFER - zip->avail_out;
    text->within_member = status != Z_STREAM_END;
    if (status == Z_OK || (status == Z_STREAM_END && inflateReset(zip) == Z_OK)) return NULL;
    return FF_FAIL("'%s' is a damaged gzip file: %s", text->name,
                   zip->msg ? zip->msg : "it is cut short");
}

static ff_error *read_more(ff_text *text) {
    if (text->zipped) return unzip_more(text);
    size_t size = 0;
    FF_TRY(read_source(text, text->bytes + text->end, BUFFER - text->end, &size));
    text->end += size;
    text->ended = size == 0;
    return NULL;
}

static ff_error *detect_gzip(ff_text *text) {
    text->started = true;
    while (text->end < 2 && !text->ended) FF_TRY(read_more(text));
    if (text->end < 2 || text->bytes[0] != 0x1f || text->bytes[1] != 0x8b) return NULL;
    text->zip.next_in = memcpy(text->packed, text->bytes, text->end);
    text->zip.avail_in = (uInt)text->end;
    text->end = 0;
    text->zipped = inflateInit2(&text->zip, 16 + MAX_WBITS) == Z_OK;
    return text->zipped ? NULL : FF_NO_MEMORY();
}

ff_error *ff_text_peek(ff_text *text, size_t least, const uint8_t **bytes, size_t *size) {
    if (!text->started) FF_TRY(detect_gzip(text));
    if (text->end - text->begin < least) {
        memmove(text->bytes, text->bytes + text->begin, text->end - text->begin);
        text->end -= text->begin;
        text->begin = 0;
        while (text->end < least && text->end < BUFFER && !text->ended) FF_TRY(read_more(text));
    }
    *bytes = text->bytes + text->begin;
    *size = text->end - text->begin;
    return NULL;
}

void ff_text_skip(ff_text *text, size_t size) {
    text->begin += size;
}

static ff_error *detect_encoding(ff_text *text) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    FF_TRY(ff_text_peek(text, 2, &bytes, &size));
    const unsigned mark = size < 2 ? 0 : (unsigned)bytes[0] << 8 | bytes[1];
    text->encoding = mark == 0xfffe || (mark && !(mark & 0xff)) ? UTF16_LITTLE
                     : mark == 0xfeff || (mark && mark < 0x100) ? UTF16_BIG
                                                                : UTF8;
    return NULL;
}

static ff_error *bad_line(const ff_text *text, const char *problem) {
    return FF_FAIL("%s, line %llu: %s", text->name, (unsigned long long)text->line_number + 1,
                   problem);
}

static ff_error *append(ff_text *text, const uint8_t *bytes, size_t size) {
    const size_t length = text->length + size;
    if (length > FF_TEXT_LINE_MAX) return bad_line(text, "the line is longer than 16 MB");
    if (length >= text->room) {
        char *larger = realloc(text->line, 2 * length + 256);
        if (!larger) return FF_NO_MEMORY();
        text->line = larger;
        text->room = 2 * length + 256;
    }
    memcpy(text->line + text->length, bytes, size);
    text->line[text->length = length] = '\0';
    return NULL;
}

static ff_error *append_character(ff_text *text, int code) {
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(extra ? 0xff80 >> extra | code >> 6 * extra : code)};
    for (int i = 1; i <= extra; i++) bytes[i] = (uint8_t)(0x80 | (code >> 6 * (extra - i) & 0x3f));
    return append(text, bytes, (size_t)extra + 1);
}

static bool ends_line(int code) {
    return code == '\n' || code == '\r' || code == 0 || code == END;
}

/* These two append up to the next character that ends a line, and consume it. */
static ff_error *take_utf8(ff_text *text, int *ending) {
    for (;;) {
        const uint8_t *bytes = NULL;
        size_t size = 0, plain = 0;
        FF_TRY(ff_text_peek(text, 1, &bytes, &size));
        while (plain < size && !ends_line(bytes[plain])) plain++;
        FF_TRY(append(text, bytes, plain));
        ff_text_skip(text, plain + (plain < size));
        *ending = plain < size ? bytes[plain] : END;
        if (plain < size || !size) return NULL;
    }
}

static ff_error *take_utf16(ff_text *text, int *ending) {
    const int big = text->encoding == UTF16_BIG;
    for (int high = 0;;) {
        const uint8_t *bytes = NULL;
        size_t size = 0;
        FF_TRY(ff_text_peek(text, 2, &bytes, &size));
        if (size == 1) return bad_line(text, "this is not text, or is UTF-16 cut short");
        const int unit = *ending = size ? bytes[!big] << 8 | bytes[big] : END;
        ff_text_skip(text, size ? 2 : 0);
        if (ends_line(unit)) return append(text, bytes, 0);
        const bool first = unit >> 10 == 0x36, second = unit >> 10 == 0x37;
        const int pair = high ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)) : REPLACEMENT;
        if (!first) FF_TRY(append_character(text, second ? pair : unit));
        high = first ? unit : 0;
    }
}

ff_error *ff_text_line(ff_text *text, char **line) {
    *line = NULL;
    if (text->encoding == UNDECIDED) FF_TRY(detect_encoding(text));
    int ending = 0;
    for (bool again = true; again;) { /* the LF of a CRLF is no line */
        text->length = 0;
        FF_TRY(text->encoding == UTF8 ? take_utf8(text, &ending) : take_utf16(text, &ending));
        again = text->after_cr && ending == '\n' && !text->length;
        text->after_cr = ending == '\r';
    }
    if (ending == 0) return bad_line(text, "this is not text: it holds a zero byte");
    if (ending == END && text->length && text->line[text->length - 1] == '\32')
        text->line[--text->length] = '\0'; /* the end-of-file mark of DOS */
    if (ending == END && !text->length) return NULL;
    text->line_number++;
    /* On any line, since files get joined. */
    *line = text->line + (strncmp(text->line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    return NULL;
}

char *ff_text_trim(char *line) {
    static const char space[] = " \t\r\n\f\v";
    line += strspn(line, space);
    size_t length = strlen(line);
    while (length && strchr(space, line[length - 1])) length--;
    line[length] = '\0';
    return line;
}
