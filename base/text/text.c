#include "base/text/text.h"
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\32'
enum { BLOCK_BYTES = 1 << 16, MAX_GROWTH = 4 /* of a block, when decoded to UTF-8 */ };

struct ff_text {
    ff_input *input;
    bool owns_input, begun, ended, after_cr;
    const char *encoding; /* NULL for UTF-8, which needs no decoder */
    iconv_t decoder;
    bool decoding;
    uint64_t line_number;
    char *buffer;            /* decoded text, with a zero byte at `end` */
    size_t begin, end, room; /* lines before `begin` were given */
    size_t undecoded_size;   /* a character may be split between two reads */
    char undecoded[BLOCK_BYTES];
};

ff_error *ff_text_open_member(ff_input *input, const char *encoding, ff_text **out) {
    ff_text *text = *out = calloc(1, sizeof *text);
    if (!text) return FF_NO_MEMORY();
    text->input = input;
    text->encoding = encoding;
    return NULL;
}

static ff_error *adopt(ff_input *input, ff_text **out) {
    ff_error *error = ff_text_open_member(input, NULL, out);
    if (*out)
        (*out)->owns_input = true;
    else
        ff_input_close(input);
    return error;
}

ff_error *ff_text_open(const char *path, ff_text **out) {
    ff_input *input = NULL;
    *out = NULL;
    FF_TRY(ff_input_open(path, &input));
    return adopt(input, out);
}

ff_error *ff_text_open_memory(const char *name, const void *data, size_t size, ff_text **out) {
    ff_input *input = NULL;
    *out = NULL;
    FF_TRY(ff_input_open_memory(name, data, size, &input));
    return adopt(input, out);
}

void ff_text_close(ff_text *text) {
    if (!text) return;
    if (text->owns_input) ff_input_close(text->input);
    if (text->decoding) iconv_close(text->decoder);
    free(text->buffer);
    free(text);
}

const char *ff_text_name(const ff_text *text) {
    return ff_input_name(text->input);
}

uint64_t ff_text_line_number(const ff_text *text) {
    return text->line_number;
}

bool ff_text_ready(const ff_text *text, int milliseconds) {
    const size_t unread = text->end - text->begin;
    const bool only_lf_of_crlf = unread == 1 && text->after_cr && text->buffer[text->begin] == '\n';
    return (unread && !only_lf_of_crlf) || text->ended || ff_input_ready(text->input, milliseconds);
}

/* A byte-order mark outranks the stated encoding. */
static const char *encoding_of(const uint8_t *head, size_t size, const char *stated) {
    if (size < 2) return stated;
    if (memcmp(head, "\xff\xfe", 2) == 0 || memcmp(head, "\xfe\xff", 2) == 0) return "UTF-16";
    return memcmp(head, BYTE_ORDER_MARK, 2) == 0 ? NULL : stated;
}

static ff_error *begin(ff_text *text) {
    if (text->owns_input) FF_TRY(ff_input_first(text->input));
    size_t size = 0;
    const uint8_t *head = ff_input_head(text->input, &size);
    text->encoding = encoding_of(head, size, text->encoding);
    text->begun = true;
    if (!text->encoding) return NULL;
    text->decoder = iconv_open("UTF-8", text->encoding);
    text->decoding = (intptr_t)text->decoder != -1;
    if (text->decoding) return NULL;
    return FF_USAGE("the encoding '%.40s' is unknown; 'iconv -l' lists them", text->encoding);
}

static ff_error *bad_line(const ff_text *text, const char *problem) {
    return FF_FAIL("%s, line %llu: %s", ff_text_name(text),
                   (unsigned long long)text->line_number + 1, problem);
}

static ff_error *read_decoded(ff_text *text, size_t *size) {
    FF_TRY(ff_input_read(text->input, text->undecoded + text->undecoded_size,
                         BLOCK_BYTES - text->undecoded_size, size));
    char *from = text->undecoded, *to = text->buffer + text->end;
    size_t left = text->undecoded_size + *size, room = (size_t)MAX_GROWTH * BLOCK_BYTES;
    const bool invalid =
        iconv(text->decoder, &from, &left, &to, &room) == (size_t)-1 && errno == EILSEQ;
    text->end = (size_t)(to - text->buffer);
    text->undecoded_size = left;
    memmove(text->undecoded, from, left);
    if (!invalid && (*size || !left)) return NULL;
    return FF_FAIL("'%s' is not text in %s, or is cut short", ff_text_name(text), text->encoding);
}

/* Drops the lines that were given, and appends a block. */
static ff_error *read_more(ff_text *text) {
    text->end -= text->begin;
    if (text->begin) memmove(text->buffer, text->buffer + text->begin, text->end);
    text->begin = 0;
    const size_t needed = text->end + (size_t)MAX_GROWTH * BLOCK_BYTES + 1;
    if (needed > text->room) {
        char *larger = realloc(text->buffer, needed + text->end);
        if (!larger) return FF_NO_MEMORY();
        text->buffer = larger;
        text->room = needed + text->end;
    }
    size_t size = 0;
    ff_error *error =
        text->decoding ? read_decoded(text, &size)
                       : ff_input_read(text->input, text->buffer + text->end, BLOCK_BYTES, &size);
    if (!text->decoding) text->end += size;
    text->buffer[text->end] = '\0';
    text->ended = size == 0;
    if (!error && text->ended && text->owns_input) error = ff_input_expect_end(text->input);
    return error;
}

/* Reads until the buffer holds the whole of the next line. */
static ff_error *find_line_end(ff_text *text, size_t *length) {
    for (*length = 0;;) {
        if (text->begin < text->end) {
            if (text->after_cr && text->buffer[text->begin] == '\n') text->begin++;
            text->after_cr = false;
            *length += strcspn(text->buffer + text->begin + *length, "\r\n");
        }
        if (*length > FF_TEXT_LINE_MAX) return bad_line(text, "the line is longer than 16 MB");
        if (text->begin + *length < text->end || text->ended) return NULL;
        FF_TRY(read_more(text));
    }
}

ff_error *ff_text_line(ff_text *text, char **line) {
    *line = NULL;
    if (!text->begun) FF_TRY(begin(text));
    size_t length = 0;
    FF_TRY(find_line_end(text, &length));
    char *start = text->buffer + text->begin;
    const bool last = text->begin + length == text->end;
    if (!last && !start[length])
        return bad_line(text, "this is not text: it holds a zero byte (UTF-16 needs a byte-order "
                              "mark, or --encoding UTF-16LE)");
    text->after_cr = start[length] == '\r';
    text->begin += last ? length : length + 1;
    if (last && length && start[length - 1] == DOS_END_OF_FILE) length--;
    if (last && !length) return NULL;
    start[length] = '\0';
    text->line_number++;
    /* On any line, since files get joined. */
    const size_t mark = strlen(BYTE_ORDER_MARK);
    *line = strncmp(start, BYTE_ORDER_MARK, mark) == 0 ? start + mark : start;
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
