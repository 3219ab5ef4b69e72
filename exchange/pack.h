/* Zip and gzip files in memory. Equal content gives equal bytes. As with any ff_bytes, a failure in
 * writing sets `out->failed`. */
#pragma once
#include "exchange/bytes.h"

typedef struct {
    struct archive *writer;
    ff_bytes *out;
} ff_zip;

ff_zip ff_zip_begin(ff_bytes *out);
void ff_zip_add(ff_zip zip, const char *name, const void *data, size_t size);
void ff_zip_finish(ff_zip zip);

void ff_gzip(ff_bytes *out, const void *data, size_t size);

/* Is given each member of a zip file, whose bytes last only for the call. */
typedef ff_error *ff_zip_taker(void *context, const char *name, const uint8_t *data, size_t size);
/* Refuses a file that unpacks to more than `limit` bytes. */
FF_CHECKED ff_error *ff_unzip(const void *data, size_t size, size_t limit, ff_zip_taker *take,
                              void *context);
