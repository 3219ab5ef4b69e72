/* Reading lines as people save them, in bounded memory: gzipped or not; UTF-8 or UTF-16, with or
 * without a byte-order mark; ended by LF, CRLF or CR. A pipe is read no further than needed. */
#pragma once
#include "base/error.h"
#include <stdint.h>

typedef struct ff_text ff_text;

enum { FF_TEXT_LINE_MAX = 16 << 20, FF_TEXT_PEEK_MAX = 1 << 16 }; /* bytes */

/* A path of NULL or "-" is standard input. */
FF_CHECKED ff_error *ff_text_open(const char *path, ff_text **out);
/* `data` must outlive the reader. */
FF_CHECKED ff_error *ff_text_open_memory(const char *name, const void *data, size_t size,
                                         ff_text **out);
void ff_text_close(ff_text *text);

/* The next line in UTF-8, without its ending; NULL at the end. The caller may change it, until
 * the next call. A zero byte or an overlong line is an error that names the file and line. */
FF_CHECKED ff_error *ff_text_line(ff_text *text, char **line);
/* The path, or "standard input". */
const char *ff_text_name(const ff_text *text);
/* Of the last line given, from 1. */
uint64_t ff_text_line_number(const ff_text *text);

/* The coming bytes, unzipped but not decoded, valid until the next call. There are at least
 * `least` (up to FF_TEXT_PEEK_MAX) unless the file ends first. They stay until skipped. */
FF_CHECKED ff_error *ff_text_peek(ff_text *text, size_t least, const uint8_t **bytes, size_t *size);
void ff_text_skip(ff_text *text, size_t size);

/* Cuts white space from both ends, in place. */
char *ff_text_trim(char *line);
