/* Text that comes from users and from outside programs. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

/* Copies as much as fits, with '?' for each control character and each byte of bad UTF-8. */
void ff_copy_printable(char *out, size_t size, const char *text);
/* A copy for the caller to free, with a leading "~/" made the home folder. NULL without memory. */
char *ff_expand_home(const char *path);
/* Splits `command` into words: quotes and backslashes keep a word together, and nothing is
 * expanded. NULL ends `*words`, which is one block for the caller to free. */
FF_CHECKED ff_error *ff_split_command(const char *command, const char ***words);
