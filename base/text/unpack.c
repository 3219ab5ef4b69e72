/* libarchive recognises every packing, and unpacks all but gzip. That goes to zlib, because
 * libarchive does not check gzip's checksum, and would pass a damaged file as other data. */
#include "base/text/unpack.h"
#include "base/system/c_locale.h"
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <zlib.h>

#ifdef __APPLE__
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

enum { BLOCK_BYTES = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct ff_unpacker {
    ff_packing packing;
    ff_packed_bytes source;
    struct archive *archive; /* NULL for gzip */
    ff_error *source_error;  /* kept while libarchive unwinds */
    z_stream gzip;
    bool begun, within_gzip;
    uint8_t block[BLOCK_BYTES];
};

/* With "raw", libarchive takes whatever is none of the formats for one nameless member. */
static struct archive *new_reader(ff_packing packing) {
    struct archive *archive = archive_read_new();
    if (!archive) return NULL;
    archive_read_support_format_raw(archive);
    if (packing == FF_GZIPPED) archive_read_support_filter_gzip(archive);
    if (packing == FF_COMPRESSED) {
        archive_read_support_filter_bzip2(archive);
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_zstd(archive);
        archive_read_support_filter_lz4(archive);
    }
    if (packing == FF_ARCHIVED) {
        archive_read_support_format_zip(archive);
        archive_read_support_format_tar(archive);
        archive_read_support_format_7zip(archive);
    }
    return archive;
}

/* The head is only part of the stream, so a reader that fails on it has still claimed it. */
static bool is_packed_as(ff_packing packing, const void *head, size_t size) {
    struct archive *archive = new_reader(packing);
    if (!archive) return false;
    struct archive_entry *entry = NULL;
    const bool plain = archive_read_open_memory(archive, head, size) == ARCHIVE_OK &&
                       archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
                       archive_format(archive) == ARCHIVE_FORMAT_RAW &&
                       archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE;
    archive_read_free(archive);
    return !plain;
}

ff_packing ff_packing_of(const void *head, size_t size) {
    for (ff_packing packing = FF_GZIPPED; size && packing <= FF_ARCHIVED; packing++)
        if (is_packed_as(packing, head, size)) return packing;
    return FF_NOT_PACKED;
}

static la_ssize_t give_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    ff_unpacker *self = context;
    size_t size = 0;
    if (!self->source_error)
        self->source_error =
            self->source.read(self->source.context, self->block, BLOCK_BYTES, &size);
    *block = self->block;
    return self->source_error ? ARCHIVE_FATAL : (la_ssize_t)size;
}

static la_int64_t seek_source(struct archive *archive, void *context, la_int64_t offset,
                              int whence) {
    (void)archive;
    const ff_unpacker *self = context;
    const int64_t position = self->source.seek(self->source.context, offset, whence);
    return position < 0 ? ARCHIVE_FATAL : position;
}

static ff_error *failure(ff_unpacker *self) {
    ff_error *error = self->source_error;
    self->source_error = NULL;
    if (error) return error;
    const char *cause = archive_error_string(self->archive);
    return FF_FAIL("cannot unpack '%s': %s", self->source.name,
                   cause ? cause : "it is damaged or cut short");
}

static ff_error *begin(ff_unpacker *self) {
    if (self->packing == FF_GZIPPED)
        return inflateInit2(&self->gzip, GZIP_WINDOW_BITS) == Z_OK ? NULL : FF_NO_MEMORY();
    self->archive = new_reader(self->packing);
    if (!self->archive) return FF_NO_MEMORY();
    if (self->source.seek) archive_read_set_seek_callback(self->archive, seek_source);
    const int status = archive_read_open(self->archive, self, NULL, give_block, NULL);
    return status == ARCHIVE_OK ? NULL : failure(self);
}

ff_error *ff_unpacker_open(ff_packing packing, const ff_packed_bytes *source, ff_unpacker **out) {
    *out = NULL;
    ff_unpacker *self = calloc(1, sizeof *self);
    if (!self) return FF_NO_MEMORY();
    self->packing = packing;
    self->source = *source;
    ff_error *error = begin(self);
    if (error)
        ff_unpacker_close(self);
    else
        *out = self;
    return error;
}

/* libarchive gives a name in the thread's character set, or not at all. In UTF-8, all fit. */
static int read_header(struct archive *archive, struct archive_entry **entry, const char **name) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
    locale_t before = utf8 ? uselocale(utf8) : utf8;
    const int status = archive_read_next_header(archive, entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN) *name = archive_entry_pathname(*entry);
    if (utf8) freelocale(uselocale(before));
    return status;
}

ff_error *ff_unpacker_next(ff_unpacker *unpacker, ff_packed_member *member, bool *found) {
    *member = (ff_packed_member){.regular = true};
    *found = !unpacker->begun;
    unpacker->begun = true;
    if (!unpacker->archive) return NULL;
    struct archive_entry *entry = NULL;
    const char *name = NULL;
    const int status = read_header(unpacker->archive, &entry, &name);
    *found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if (!*found) return status == ARCHIVE_EOF ? NULL : failure(unpacker);
    if (unpacker->packing != FF_ARCHIVED) return NULL;
    if (archive_format(unpacker->archive) == ARCHIVE_FORMAT_RAW)
        return FF_FAIL("cannot unpack '%s': it is damaged", unpacker->source.name);
    if (!name)
        return FF_FAIL("'%s' holds a file whose name cannot be read; unpack it first",
                       unpacker->source.name);
    member->name = name;
    member->size = (uint64_t)archive_entry_size(entry);
    member->regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
    return NULL;
}

/* Gzip files that were joined end to end are one file, and tar pads a pipe with zeros after it. */
static ff_error *read_gzip(ff_unpacker *self, void *into, size_t room, size_t *size) {
    z_stream *gzip = &self->gzip;
    const uInt wanted = room < BLOCK_BYTES ? (uInt)room : BLOCK_BYTES;
    gzip->next_out = into;
    gzip->avail_out = wanted;
    while (gzip->avail_out == wanted) {
        if (!gzip->avail_in) {
            size_t got = 0;
            FF_TRY(self->source.read(self->source.context, self->block, BLOCK_BYTES, &got));
            if (!got && !self->within_gzip) break;
            gzip->next_in = self->block;
            gzip->avail_in = (uInt)got;
        }
        if (!self->within_gzip && !*gzip->next_in) {
            gzip->next_in++;
            gzip->avail_in--;
            continue;
        }
        int status = inflate(gzip, Z_NO_FLUSH);
        self->within_gzip = status != Z_STREAM_END;
        if (status == Z_STREAM_END) status = inflateReset(gzip);
        if (status != Z_OK)
            return FF_FAIL("'%s' is a damaged gzip file: %s", self->source.name,
                           gzip->msg ? gzip->msg : "it is cut short");
    }
    *size = wanted - gzip->avail_out;
    return NULL;
}

ff_error *ff_unpacker_read(ff_unpacker *unpacker, void *into, size_t room, size_t *size) {
    *size = 0;
    if (!unpacker->archive) return read_gzip(unpacker, into, room, size);
    const la_ssize_t got = archive_read_data(unpacker->archive, into, room);
    if (got < 0) return failure(unpacker);
    *size = (size_t)got;
    return NULL;
}

void ff_unpacker_close(ff_unpacker *unpacker) {
    if (!unpacker) return;
    if (unpacker->packing == FF_GZIPPED) inflateEnd(&unpacker->gzip);
    archive_read_free(unpacker->archive);
    ff_error_free(unpacker->source_error);
    free(unpacker);
}
