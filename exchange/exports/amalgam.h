/* Joining embedded sources (exchange/sources.h) into one file of C. The project's headers are put
 * in place of their #include lines. Where two files have a private name in common, the later one's
 * gets a number. That rests on the layout that clang-format gives them. */
#pragma once
#include "exchange/bytes.h"

/* All zero is empty. */
typedef struct {
    ff_bytes code;
    ff_bytes added; /* the paths so far, each between spaces */
    ff_bytes names; /* likewise, the private names of the files so far */
    int files;
} ff_amalgam;

/* Adds every file whose path matches the pattern, as for fnmatch, unless it is there already. */
void ff_amalgam_add(ff_amalgam *amalgam, const char *pattern);
/* Appends the code with this prefix (exchange/exports/prefix.h), and releases the amalgam. */
void ff_amalgam_finish(ff_amalgam *amalgam, const char *prefix, ff_bytes *out);
