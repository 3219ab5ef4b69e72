/* The names in exported C, which --prefix changes so that two evaluators can share a program. */
#pragma once
#include "exchange/bytes.h"

#define FF_USUAL_PREFIX "ffeval"
enum { FF_PREFIX_SIZE = 32 };

/* Checks what a user typed, and drops any _ at its end. NULL gives the usual prefix. */
FF_CHECKED ff_error *ff_prefix_parse(const char *text, char prefix[FF_PREFIX_SIZE]);
/* Appends `code`, with the prefix for ffeval and its capitals for FFEVAL. The project's own names,
 * which begin with ff_, get the prefix in front. */
void ff_add_with_prefix(ff_bytes *out, const char *code, const char *prefix);
