/* Reading lines as people save them, in bounded memory: packed or not (see input.h); UTF-8, or
 * UTF-16 with its byte-order mark; ended by LF, CRLF or CR. A pipe is read no further than
 * needed. */
#pragma once
#include "base/text/input.h"

typedef struct ff_text ff_text;

enum { FF_TEXT_LINE_MAX = 16 << 20 }; /* bytes */

/* A path of NULL or "-" is standard input. An archive must hold just one file. */
FF_CHECKED ff_error *ff_text_open(const char *path, ff_text **out);
/* `data` must outlive the reader. */
FF_CHECKED ff_error *ff_text_open_memory(const char *name, const void *data, size_t size,
                                         ff_text **out);
/* Reads the member that `input` is at, and leaves the input open. `encoding` is a name that iconv
 * knows, or NULL; a byte-order mark overrules it. */
FF_CHECKED ff_error *ff_text_open_member(ff_input *input, const char *encoding, ff_text **out);
void ff_text_close(ff_text *text);

/* The next line in UTF-8, without its ending; NULL at the end. The caller may change it, until
 * the next call. A zero byte or an overlong line is an error that names the file and line. */
FF_CHECKED ff_error *ff_text_line(ff_text *text, char **line);
/* As ff_input_ready. */
bool ff_text_ready(const ff_text *text, int milliseconds);
/* As ff_input_name. */
const char *ff_text_name(const ff_text *text);
/* Of the last line given, from 1. */
uint64_t ff_text_line_number(const ff_text *text);

/* Cuts white space from both ends, in place. */
char *ff_text_trim(char *line);
