#include "book/book.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include <math.h>
#include <string.h>

/* Each member of an entry is an array in the file. */
typedef struct {
    const char *name;
    ff_h5_type type;
    size_t offset;
} column;

static const column columns[] = {
    {"positions/mover", FF_H5_U64, offsetof(ff_book_entry, board.mover)},
    {"positions/opponent", FF_H5_U64, offsetof(ff_book_entry, board.opponent)},
    {"positions/value", FF_H5_I16, offsetof(ff_book_entry, value)},
    {"positions/leaf_score", FF_H5_I16, offsetof(ff_book_entry, leaf_score)},
    {"positions/leaf_move", FF_H5_U8, offsetof(ff_book_entry, leaf_move)},
    {"positions/depth", FF_H5_U8, offsetof(ff_book_entry, depth)},
};

static ff_error *read_history(ff_h5 *file, const char *path, ff_book_history *history) {
    uint64_t depth = 0;
    FF_TRY(ff_h5_get_integer(file, "weights_hash", &history->weights_hash));
    FF_TRY(ff_h5_get_integer(file, "depth", &depth));
    FF_TRY(ff_h5_get_real(file, "processor_seconds", &history->processor_seconds));
    if (depth > FF_SQUARES || !isfinite(history->processor_seconds))
        return FF_FAIL("'%s' is damaged: its depth or its time is impossible", path);
    history->depth = (int)depth;
    return NULL;
}

static ff_error *read_entries(ff_h5 *file, const char *path, ff_book *book) {
    ff_h5_shape shape;
    FF_TRY(ff_h5_shape_of(file, columns[0].name, &shape));
    if (shape.rank != 1 || shape.size[0] > FF_BOOK_MAX_POSITIONS)
        return FF_FAIL("'%s' is not a list of at most %d positions", path, FF_BOOK_MAX_POSITIONS);
    const size_t count = shape.size[0];
    FF_TRY(ff_memory_check("the book", count * (sizeof *book->entries + sizeof(uint64_t)),
                           "use a smaller book"));
    FF_SCOPED char *values = FF_OWN(calloc(count + 1, sizeof(uint64_t)));
    book->entries = calloc(count + 1, sizeof *book->entries);
    if (!values || !book->entries) return FF_NO_MEMORY();
    book->count = count;
    for (const column *c = columns; c < columns + FF_COUNT(columns); c++) {
        const size_t bytes = ff_h5_type_size(c->type);
        FF_TRY(ff_h5_read(file, c->name, c->type, shape, values));
        for (size_t i = 0; i < count; i++)
            memcpy((char *)&book->entries[i] + c->offset, values + i * bytes, bytes);
    }
    ff_error *fault = ff_book_check(book);
    return fault ? FF_WRAP(fault, "'%s' is damaged", path) : NULL;
}

ff_error *ff_book_load(const char *path, ff_book *out, ff_book_history *history) {
    *out = (ff_book){0};
    ff_h5 *file = NULL;
    FF_TRY(ff_h5_open(path, FF_BOOK_FORMAT, FF_BOOK_VERSION, &file));
    ff_error *error = read_history(file, path, history);
    if (!error) error = read_entries(file, path, out);
    ff_h5_close(file);
    if (error) ff_book_free(out);
    return error;
}

static ff_error *write_all(ff_h5 *file, const ff_book *book, const ff_book_history *history) {
    FF_TRY(ff_h5_set_integer(file, "weights_hash", history->weights_hash));
    FF_TRY(ff_h5_set_integer(file, "depth", (uint64_t)history->depth));
    FF_TRY(ff_h5_set_real(file, "processor_seconds", history->processor_seconds));
    FF_SCOPED char *values = FF_OWN(calloc(book->count + 1, sizeof(uint64_t)));
    if (!values) return FF_NO_MEMORY();
    for (const column *c = columns; c < columns + FF_COUNT(columns); c++) {
        const size_t bytes = ff_h5_type_size(c->type);
        for (size_t i = 0; i < book->count; i++)
            memcpy(values + i * bytes, (const char *)&book->entries[i] + c->offset, bytes);
        FF_TRY(ff_h5_write(file, c->name, c->type, FF_H5_SHAPE(book->count), values, true));
    }
    return ff_h5_commit(file);
}

ff_error *ff_book_save(const char *path, const ff_book *book, const ff_book_history *history) {
    ff_h5 *file = NULL;
    FF_TRY(ff_h5_create(path, FF_BOOK_FORMAT, FF_BOOK_VERSION, &file));
    ff_error *error = write_all(file, book, history);
    ff_h5_close(file);
    return error;
}
