/* Books in other programs' files. */
#pragma once
#include "book/book.h"

typedef enum { FF_BOOK_EDAX, FF_BOOK_EGAROUCID, FF_BOOK_TRANSCRIPT } ff_book_format;

/* Reads our HDF5 file, the flat form, or Edax's or Egaroucid's book, known by content. All but the
 * first may be packed. Values are taken as they are. The book is empty after a failure. */
FF_CHECKED ff_error *ff_book_import(const char *path, ff_book *out, ff_book_history *history);
/* Writes a marked export (base/destination.h). A format may add positions to the book. */
FF_CHECKED ff_error *ff_book_export(ff_book *book, ff_book_format format, const char *path);
