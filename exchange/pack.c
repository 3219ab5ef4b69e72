#include "exchange/pack.h"
#include "base/memory.h"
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

static ff_error *zip_is_damaged(void) {
    return FF_FAIL("it is damaged or cut short; copy or save it again");
}

static ff_error *take_member(struct archive *reader, struct archive_entry *entry,
                             ff_zip_taker *take, void *context) {
    const size_t size = (size_t)archive_entry_size(entry);
    const char *name = archive_entry_pathname(entry);
    FF_SCOPED uint8_t *data = FF_OWN(malloc(size + 1));
    if (!data) return FF_NO_MEMORY();
    /* Asking for a byte more reaches the member's end, where its checksum is checked. */
    if (archive_read_data(reader, data, size + 1) != (la_ssize_t)size) return zip_is_damaged();
    return take(context, name ? name : "", data, size);
}

static ff_error *take_members(struct archive *reader, size_t limit, ff_zip_taker *take,
                              void *context) {
    for (uint64_t left = limit;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(reader, &entry);
        if (status == ARCHIVE_EOF) return NULL;
        if (status < ARCHIVE_WARN) return zip_is_damaged();
        const uint64_t size = (uint64_t)archive_entry_size(entry);
        if (size > left)
            return FF_FAIL("it unpacks to more than %zu bytes, which is the limit", limit);
        left -= size;
        FF_TRY(take_member(reader, entry, take, context));
    }
}

ff_error *ff_unzip(const void *data, size_t size, size_t limit, ff_zip_taker *take, void *context) {
    struct archive *reader = archive_read_new();
    if (!reader) return FF_NO_MEMORY();
    /* This reader goes by the directory at the end, so it knows each size, and notices a cut. */
    const bool opened = archive_read_support_format_zip_seekable(reader) == ARCHIVE_OK &&
                        archive_read_open_memory(reader, data, size) == ARCHIVE_OK;
    ff_error *error = opened ? take_members(reader, limit, take, context) : zip_is_damaged();
    archive_read_free(reader);
    return error;
}
