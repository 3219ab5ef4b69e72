/* A file of lines that only grows, from which a long job resumes. A line counts once its newline is
 * written, so one that a crash cut short is ignored, and is replaced by the next to be added.
 * It holds no resource, and needs no closing. One writer at a time: see base/lock.h. */
#pragma once
#include "base/file.h"
#include <stdint.h>

enum { FF_JOURNAL_LINE_MAX = 1 << 21 }; /* bytes */

typedef struct {
    char path[FF_PATH_MAX];
    int64_t lines, size; /* the whole lines that were taken or added, and their bytes */
    bool has_tail;       /* something follows them, which the next addition removes */
    bool damaged;        /* reading stopped at a line that is too long, or that was refused */
} ff_journal_file;

/* `line` has no newline. An error refuses it, and ends the reading. */
typedef ff_error *ff_journal_reader(void *context, const char *line);

/* Hands each whole line to `take`, and writes nothing. A missing file is empty. After an error at a
 * `damaged` line, number `lines + 1`, the caller may go on, and so gives up the rest. */
FF_CHECKED ff_error *ff_journal_read(ff_journal_file *journal, const char *path,
                                     ff_journal_reader *take, void *context);
/* Adds `line` and a newline. It outlives the process at once, and a power cut after a flush. */
FF_CHECKED ff_error *ff_journal_add(ff_journal_file *journal, const char *line);
/* Removes the tail, if there is one, and waits for the disk. */
FF_CHECKED ff_error *ff_journal_flush(ff_journal_file *journal);
/* Atomically replaces all lines by those of `text`, each of which ends in a newline. */
FF_CHECKED ff_error *ff_journal_replace(ff_journal_file *journal, const char *text);
