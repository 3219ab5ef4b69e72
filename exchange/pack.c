#include "exchange/pack.h"
#include <archive.h>
#include <archive_entry.h>

enum { READABLE_BY_ALL = 0644 };

static la_ssize_t append(struct archive *writer, void *out, const void *data, size_t size) {
    (void)writer;
    ff_bytes_add(out, data, size);
    return (la_ssize_t)size;
}

static void check(ff_zip zip, int status) {
    zip.out->failed |= status != ARCHIVE_OK;
}

static ff_zip begin(ff_bytes *out, int format, int filter, const char *options) {
    const ff_zip zip = {.writer = archive_write_new(), .out = out};
    out->failed |= !zip.writer;
    if (out->failed) return zip;
    check(zip, archive_write_set_format(zip.writer, format));
    check(zip, archive_write_add_filter(zip.writer, filter));
    check(zip, archive_write_set_options(zip.writer, options));
    check(zip, archive_write_set_bytes_in_last_block(zip.writer, 1)); /* no padding at the end */
    check(zip, archive_write_open(zip.writer, out, NULL, append, NULL));
    return zip;
}

/* Weights are close to noise, so a higher level takes far longer and gains little. */
ff_zip ff_zip_begin(ff_bytes *out) {
    return begin(out, ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, "compression-level=1");
}

void ff_zip_add(ff_zip zip, const char *name, const void *data, size_t size) {
    struct archive_entry *entry = zip.out->failed ? NULL : archive_entry_new();
    zip.out->failed = !entry;
    if (!entry) return;
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | READABLE_BY_ALL);
    archive_entry_set_size(entry, (la_int64_t)size);
    check(zip, archive_write_header(zip.writer, entry));
    zip.out->failed |= archive_write_data(zip.writer, data, size) != (la_ssize_t)size;
    archive_entry_free(entry);
}

void ff_zip_finish(ff_zip zip) {
    check(zip, archive_write_free(zip.writer));
}

void ff_gzip(ff_bytes *out, const void *data, size_t size) {
    const ff_zip gzip =
        begin(out, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, "compression-level=1,!timestamp");
    ff_zip_add(gzip, "data", data, size);
    ff_zip_finish(gzip);
}
