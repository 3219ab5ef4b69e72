#include "learn/note.h"
#include <stdarg.h>
#include <stdio.h>

void ff_note(const ff_progress *progress, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ff_progress_note(progress, line);
}

void ff_note_error(const ff_progress *progress, ff_error *error, const char *remedy) {
    char text[1536];
    ff_note(progress, "%s; %s", ff_error_text(error, text, sizeof text), remedy);
    ff_error_free(error);
}
