#include "book/formats.h"
#include "base/destination.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include "base/text/input.h"
#include "book/peers/peers.h"

#define MOST_FILE_BYTES ((size_t)16 << 30)

static ff_error *read_by_content(const void *data, size_t size, ff_book *book) {
    if (ff_book_is_flat(data, size)) return ff_book_read_flat(data, size, book);
    if (ff_is_edax_book(data, size)) return ff_edax_book_read(data, size, book);
    if (ff_is_egaroucid_book(data, size)) return ff_egaroucid_book_read(data, size, book);
    if (ff_h5_has_signature(data, size)) return FF_FAIL("it is a packed HDF5 file; unpack it");
    return FF_FAIL("it is no book of flipforge, Edax or Egaroucid; to make a book of games, use "
                   "`flipforge book grow --games`");
}

ff_error *ff_book_import(const char *path, ff_book *out, ff_book_history *history) {
    *out = (ff_book){0};
    *history = (ff_book_history){0};
    if (ff_h5_is_hdf5(path)) return ff_book_load(path, out, history);
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_input_read_file(path, MOST_FILE_BYTES, &data, &size));
    ff_error *error = read_by_content(data, size, out);
    if (!error && !out->count) error = FF_FAIL("the book has no positions");
    if (!error) return NULL;
    ff_book_free(out);
    return FF_WRAP(error, "cannot read '%s'", path);
}

ff_error *ff_book_open(const char *path, ff_book *out) {
    ff_book_history history;
    return ff_book_import(path, out, &history);
}

static ff_error *write_as(ff_book_format format, ff_book *book, FILE *stream) {
    if (format == FF_BOOK_EDAX) return ff_edax_book_write(book, stream);
    if (format == FF_BOOK_EGAROUCID) return ff_egaroucid_book_write(book, stream);
    return ff_transcript_book_write(book, stream);
}

ff_error *ff_book_export(ff_book *book, ff_book_format format, const char *path) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    ff_error *error = write_as(format, book, file.stream);
    if (!error) return ff_export_commit(&file);
    ff_atomic_abandon(&file);
    return error;
}
