/* Text that comes from users and from outside programs. */
#pragma once
#include "base/error.h"

/* Copies as much as fits, with '?' for each control character and each byte of bad UTF-8. */
void ff_copy_printable(char *out, size_t size, const char *text);
/* A copy for the caller to free, with a leading "~/" made the home folder. NULL without memory. */
char *ff_expand_home(const char *path);
/* The length of the key if `text` begins with ",KEY=", or else 0. */
size_t ff_option_key_length(const char *text);
/* Splits a command into at most `most` words, which the caller frees, up to its end or to the first
 * unquoted ",KEY=". Quotes and backslashes keep words together; nothing is expanded. */
FF_CHECKED ff_error *ff_split_command(const char *text, char **words, int most, const char **rest);
