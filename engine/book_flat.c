/* A book's flat form: a header, then the entries as they lie in memory. */
#include "engine/book.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first byte and the line ends show a transfer that took the file for text. */
#define BOOK_MAGIC "\211FFB\r\n\032\n"
enum { BOOK_MAGIC_BYTES = 8, BOOK_FLAT_VERSION = 1 };

typedef struct {
    char magic[BOOK_MAGIC_BYTES];
    uint32_t version, count;
    uint64_t hash;
} book_header;

_Static_assert(sizeof(book_header) == 24 && sizeof(ff_book_entry) == 24, "the file's layout");

bool ff_book_is_flat(const void *data, size_t size) {
    return size >= BOOK_MAGIC_BYTES && memcmp(data, BOOK_MAGIC, BOOK_MAGIC_BYTES) == 0;
}

/* Checks the header of a file of `size` bytes, and makes room for its entries. */
static ff_error *make_room(const book_header *header, uint64_t size, ff_book *book) {
    if (!ff_book_is_flat(header, sizeof *header))
        return FF_FAIL("it is not a flat book, as `flipforge export --to engine --book` writes");
    if (header->version > BOOK_FLAT_VERSION)
        return FF_FAIL("the book has version %u, which needs a newer flipforge", header->version);
    if (!header->version || header->count > FF_BOOK_MAX_POSITIONS ||
        size != sizeof *header + (uint64_t)header->count * sizeof *book->entries)
        return FF_FAIL("the book is damaged: its size does not match its header");
    book->entries = calloc((size_t)header->count + 1, sizeof *book->entries);
    book->count = header->count;
    return book->entries ? NULL : FF_NO_MEMORY();
}

static ff_error *check_entries(const book_header *header, const ff_book *book) {
    ff_error *fault =
        ff_book_hash(book) == header->hash ? ff_book_check(book) : FF_FAIL("its checksum is wrong");
    return fault ? FF_WRAP(fault, "the book is damaged") : NULL;
}

static ff_error *read_bytes(const char *data, size_t size, ff_book *book) {
    book_header header = {0};
    memcpy(&header, data, size < sizeof header ? size : sizeof header);
    FF_TRY(make_room(&header, size, book));
    memcpy(book->entries, data + sizeof header, size - sizeof header);
    return check_entries(&header, book);
}

ff_error *ff_book_read_flat(const void *data, size_t size, ff_book *out) {
    *out = (ff_book){0};
    ff_error *error = read_bytes(data, size, out);
    if (error) ff_book_free(out);
    return error;
}

/* Reads straight into the entries, so that a large book is in memory only once. */
static ff_error *read_stream(FILE *stream, ff_book *book) {
    book_header header = {0};
    if (fread(&header, 1, sizeof header, stream) < sizeof header && ferror(stream))
        return ff_error_from_errno();
    const long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size < 0 || fseek(stream, sizeof header, SEEK_SET) != 0) return ff_error_from_errno();
    FF_TRY(make_room(&header, (uint64_t)size, book));
    if (fread(book->entries, sizeof *book->entries, book->count, stream) < book->count)
        return ff_error_from_errno();
    return check_entries(&header, book);
}

ff_error *ff_book_load_flat(const char *path, ff_book *out) {
    *out = (ff_book){0};
    FILE *stream = fopen(path, "rb");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    ff_error *error = read_stream(stream, out);
    fclose(stream);
    if (!error) return NULL;
    ff_book_free(out);
    return FF_WRAP(error, "cannot read '%s'", path);
}

ff_error *ff_book_flatten(const ff_book *book, void **data, size_t *size) {
    book_header header = {
        .version = BOOK_FLAT_VERSION, .count = (uint32_t)book->count, .hash = ff_book_hash(book)};
    memcpy(header.magic, BOOK_MAGIC, sizeof header.magic);
    *size = sizeof header + book->count * sizeof *book->entries;
    char *bytes = malloc(*size);
    if (!bytes) return FF_NO_MEMORY();
    memcpy(bytes, &header, sizeof header);
    if (book->count) memcpy(bytes + sizeof header, book->entries, *size - sizeof header);
    *data = bytes;
    return NULL;
}
