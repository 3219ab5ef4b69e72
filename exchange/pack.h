/* Writing zip and gzip files in memory. Equal content gives equal bytes. As with any ff_bytes, a
 * failure sets `out->failed`. */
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
