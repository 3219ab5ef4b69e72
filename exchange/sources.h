/* Those of the project's own files that exports write out. cmake/Exports.cmake lists them. */
#pragma once

typedef struct {
    const char *path; /* NULL ends a table */
    const char *text;
} ff_source_file;

/* By their paths from the project's root. */
extern const ff_source_file ff_source_files[];
/* The files of the exports that are folders, as GROUP/NAME. A group is a format's name, or
 * "evaluator" for what they share. */
extern const ff_source_file ff_exported_files[];

/* One of ff_source_files. NULL if there is no such file. */
const char *ff_source_text(const char *path);
