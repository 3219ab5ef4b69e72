/* What the fuzz targets share. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Each target defines this: gives the bytes to its parsers, uses what they accept, and returns
 * whether any accepted them. A zero byte follows the data, so they are also a C string. */
bool fuzz_input(const char *data, size_t size);

/* Aborts unless a property of what was parsed holds. */
#define REQUIRE(claim) ((claim) ? (void)0 : fuzz_fail(#claim, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *claim, const char *file, int line);

/* Whether there is no error. Requires that an error has something to say, and frees it. */
bool succeeds(ff_error *error);
/* The path of a file in memory that holds these bytes until the next call. */
const char *as_file(const void *data, size_t size);
/* A stream that discards what it is given. */
FILE *nowhere(void);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
