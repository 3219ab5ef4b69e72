/* Typeset and full-width text, made plain. */
#pragma once
#include <stdbool.h>

bool ff_is_ascii(const char *text);
/* Puts '?' in place of each byte that is not UTF-8. JSON and web pages hold nothing else. */
void ff_mend_utf8(char *text);
/* The text with full-width letters and digits, and every kind of space, dash, quote and comma, as
 * their ASCII forms, and without invisible characters. Bytes that are not UTF-8 become U+FFFD.
 * For the caller to free; NULL without memory. */
char *ff_plain_text(const char *text);
