#include "base/journal.h"
#include "base/memory.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

static ff_error *read_lines(ff_journal_file *journal, FILE *stream, ff_journal_reader *take,
                            void *context) {
    FF_SCOPED char *line = FF_OWN(malloc(FF_JOURNAL_LINE_MAX + 1));
    if (!line) return FF_NO_MEMORY();
    while (fgets(line, FF_JOURNAL_LINE_MAX + 1, stream)) {
        journal->has_tail = true;
        /* A power cut can leave zeros where the last lines were to be; they end the text too. */
        char *newline = strchr(line, '\n');
        if (!newline && strlen(line) < FF_JOURNAL_LINE_MAX) break;
        if (newline) *newline = '\0';
        ff_error *refusal =
            newline ? take(context, line) : FF_FAIL("it is over %d bytes", FF_JOURNAL_LINE_MAX);
        if (refusal) {
            journal->damaged = true;
            return refusal;
        }
        journal->lines++;
        journal->size += newline + 1 - line;
        journal->has_tail = false;
    }
    return ferror(stream) ? FF_ERRNO("cannot read '%s'", journal->path) : NULL;
}

ff_error *ff_journal_read(ff_journal_file *journal, const char *path, ff_journal_reader *take,
                          void *context) {
    *journal = (ff_journal_file){0};
    FF_TRY(ff_path_join(journal->path, "", path));
    FILE *stream = fopen(path, "rbe");
    if (!stream) return errno == ENOENT ? NULL : FF_ERRNO("cannot open '%s'", path);
    ff_error *error = read_lines(journal, stream, take, context);
    fclose(stream);
    return error;
}

/* Opens the file so that writing continues its whole lines. NULL sets errno. */
static FILE *open_end(const ff_journal_file *journal) {
    if (journal->has_tail && truncate(journal->path, journal->size) != 0 && errno != ENOENT)
        return NULL;
    return fopen(journal->path, "abe");
}

static ff_error *close_end(ff_journal_file *journal, FILE *stream, bool written) {
    ff_error *cause = written ? NULL : ff_error_from_errno();
    if (stream && fclose(stream) != 0 && !cause) cause = ff_error_from_errno();
    journal->has_tail = cause != NULL; /* a full disk may have taken a part of the line */
    return cause ? FF_WRAP(cause, "cannot write '%s'", journal->path) : NULL;
}

ff_error *ff_journal_add(ff_journal_file *journal, const char *line) {
    const size_t size = strlen(line) + 1;
    if (size > FF_JOURNAL_LINE_MAX)
        return FF_FAIL("a line of '%s' would be over %d bytes", journal->path, FF_JOURNAL_LINE_MAX);
    FILE *stream = open_end(journal);
    FF_TRY(close_end(journal, stream, stream && fprintf(stream, "%s\n", line) >= 0));
    journal->lines++;
    journal->size += (int64_t)size;
    return NULL;
}

ff_error *ff_journal_flush(ff_journal_file *journal) {
    FILE *stream = open_end(journal);
    return close_end(journal, stream, stream && fsync(fileno(stream)) == 0);
}

ff_error *ff_journal_replace(ff_journal_file *journal, const char *text) {
    const size_t size = strlen(text);
    FF_TRY(ff_file_write(journal->path, text, size));
    journal->size = (int64_t)size;
    journal->has_tail = false;
    journal->lines = 0;
    for (size_t i = 0; i < size; i++) journal->lines += text[i] == '\n';
    return NULL;
}
