/* A book's own file, which is HDF5 (docs/format-book.md). engine/book.h looks moves up. */
#pragma once
#include "engine/book.h"

#define FF_BOOK_FORMAT "flipforge-book"
enum { FF_BOOK_VERSION = 1 };

/* How a book was grown. All zeros for one that was only imported. */
typedef struct {
    uint64_t weights_hash; /* of the evaluator that grew it last */
    int depth;             /* at which it was grown last */
    double processor_seconds;
} ff_book_history;

/* For `--book` and `book=`: any book that book/formats.h can import. Free it with ff_book_free; it
 * is empty after a failure. */
FF_CHECKED ff_error *ff_book_open(const char *path, ff_book *out);
/* The same, of our HDF5 file alone. */
FF_CHECKED ff_error *ff_book_load(const char *path, ff_book *out, ff_book_history *history);
/* Replaces any file of that name, whole or not at all. */
FF_CHECKED ff_error *ff_book_save(const char *path, const ff_book *book,
                                  const ff_book_history *history);
