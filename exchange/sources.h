/* Those of the project's own files that exports write out. exchange/module.cmake lists them. */
#pragma once

typedef struct {
    const char *path; /* from the project's root; NULL ends the table */
    const char *text;
} ff_source_file;

extern const ff_source_file ff_source_files[];

/* NULL if there is no such file. */
const char *ff_source_text(const char *path);
