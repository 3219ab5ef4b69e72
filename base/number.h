/* Numbers typed by people: decimal, whole text, within a range. `name` begins each message.
 * No locale changes them. */
#pragma once
#include "base/error.h"
#include <stdint.h>

/* strtod with a decimal point, whatever the locale. */
double ff_strtod(const char *text, char **end);

FF_CHECKED ff_error *ff_parse_u64(const char *name, const char *text, uint64_t low, uint64_t high,
                                  uint64_t *out);
FF_CHECKED ff_error *ff_parse_int(const char *name, const char *text, int low, int high, int *out);
FF_CHECKED ff_error *ff_parse_real(const char *name, const char *text, double low, double high,
                                   double *out);
/* Bytes, such as 500M, 2G or 1.5GB (powers of 1024). A bare number is bytes. */
FF_CHECKED ff_error *ff_parse_bytes(const char *name, const char *text, uint64_t low, uint64_t high,
                                    uint64_t *out);

enum { FF_BYTES_TEXT = 24 };
/* The size in the largest unit that states it exactly, as ff_parse_bytes reads it. */
const char *ff_bytes_text(uint64_t bytes, char text[FF_BYTES_TEXT]);
