#include "base/progress.h"
#include "base/system/c_locale.h"
#include <stdarg.h>
#include <stdio.h>

enum { NOTE_SIZE = 8192 }; /* bytes: room for a path and a cause */

void ff_progress_notef(const ff_progress *progress, const char *format, ...) {
    char line[NOTE_SIZE];
    FF_IN_C_LOCALE;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ff_drop_cut_characters(line);
    ff_progress_note(progress, line);
}
