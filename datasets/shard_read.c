#include "base/hdf5/table.h"
#include "base/memory.h"
#include "datasets/shard.h"
#include "datasets/shard_format.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { NAMES_TEXT = 400 };

struct ff_shard {
    ff_h5 *file;
    char *name;
    ff_h5_table table;
    struct {
        const char *name; /* NULL if the shard lacks the column */
        ff_h5_type type;  /* to read it as */
    } columns[FF_SHARD_COLUMNS];
    bool has_hash, bool_flags, unchecked_import;
    uint64_t rows, next, stored_hash;
    ff_row_hash *hash;
    ff_position previous;
    uint64_t values[FF_H5_CHUNK_ROWS];
};

static bool is_read(const ff_shard *shard, const char *name) {
    for (int i = 0; i < FF_SHARD_COLUMNS; i++)
        if (shard->columns[i].name && strcmp(shard->columns[i].name, name) == 0) return true;
    return false;
}

/* "'a', 'b'": all the columns, or only those that are not read. */
static const char *list_columns(const ff_shard *shard, bool all, char text[NAMES_TEXT]) {
    *text = '\0';
    for (int i = 0; i < shard->table.count; i++) {
        const char *name = shard->table.names[i];
        const size_t used = strlen(text);
        if (all || !is_read(shard, name))
            snprintf(text + used, NAMES_TEXT - used, "%s'%s'", used ? ", " : "", name);
    }
    return text;
}

static ff_error *inspect_column(ff_shard *shard, ff_shard_column_id id, const char *name) {
    ff_h5_column column;
    FF_TRY(ff_h5_column_of(&shard->table, name, &column));
    if (id == FF_COLUMN_MOVER) shard->rows = column.rows;
    if (column.rows != shard->rows)
        return FF_FAIL("'%s' is damaged: '%s' is not a column of %" PRIu64 " rows", shard->name,
                       name, shard->rows);
    const bool board = id == FF_COLUMN_MOVER || id == FF_COLUMN_OPPONENT;
    if (board && column.is_real)
        return FF_FAIL(
            "'%s': the boards in '%s' are float%zu, which has lost discs to rounding; write "
            "them again from their source as uint64",
            shard->name, name, 8 * column.bytes);
    /* In int64, a disc on h8 makes the number negative; the bits are the same. */
    const bool same_bits = board && column.is_signed && column.bytes == sizeof(uint64_t);
    shard->columns[id].name = name;
    shard->columns[id].type = same_bits ? FF_H5_I64 : ff_shard_columns[id].type;
    if (id == FF_COLUMN_FLAGS) shard->bool_flags = column.is_bool;
    return NULL;
}

/* The `data` commands record their name, and since 0.3.0 that they checked what they read. */
static bool is_unchecked_import(ff_h5 *file) {
    FF_SCOPED char *settings = NULL;
    if (ff_h5_has_attribute(file, "settings"))
        ff_error_free(ff_h5_get_text(file, "settings", &settings));
    return settings && strstr(settings, "\"command\"") && !strstr(settings, "\"checked\"");
}

static ff_error *inspect(ff_shard *shard, const char *label_column) {
    ff_h5 *file = shard->file;
    if (ff_h5_has_attribute(file, "format"))
        FF_TRY(ff_h5_expect(file, FF_SHARD_FORMAT, FF_SHARD_VERSION));
    shard->has_hash = ff_h5_has_attribute(file, "hash");
    if (shard->has_hash) FF_TRY(ff_h5_get_integer(file, "hash", &shard->stored_hash));
    shard->unchecked_import = is_unchecked_import(file);
    FF_TRY(ff_h5_table_open(file, FF_SHARD_TABLE, &shard->table));
    for (ff_shard_column_id id = 0; id < FF_SHARD_COLUMNS; id++) {
        const bool renamed = id == FF_COLUMN_LABEL && label_column && !shard->has_hash;
        const char *name = renamed ? label_column : ff_shard_columns[id].name;
        char names[NAMES_TEXT];
        if (ff_h5_table_has(&shard->table, name))
            FF_TRY(inspect_column(shard, id, name));
        else if (id <= FF_COLUMN_LABEL && strcmp(name, FF_NO_COLUMN) != 0)
            return FF_FAIL("'%s' is not a shard: it has no /" FF_SHARD_TABLE "/%s%s%s%s",
                           shard->name, name, shard->table.count ? ", only " : "",
                           list_columns(shard, true, names),
                           id == FF_COLUMN_LABEL ? "; choose one with --label-column" : "");
    }
    return NULL;
}

ff_error *ff_shard_open(const ff_shard_source *source, ff_shard **out) {
    ff_shard *shard = *out = calloc(1, sizeof *shard);
    if (!shard) return FF_NO_MEMORY();
    shard->name = strdup(source->path);
    shard->hash = ff_row_hash_new();
    ff_error *error = NULL;
    if (!shard->name || !shard->hash)
        error = FF_NO_MEMORY();
    else if (source->data)
        error = ff_h5_open_memory(source->path, source->data, source->size, NULL, 0, &shard->file);
    else
        error = ff_h5_open(source->path, NULL, 0, &shard->file);
    if (!error) error = inspect(shard, source->label_column);
    if (!error) return NULL;
    ff_shard_close(shard);
    *out = NULL;
    return error;
}

bool ff_shard_is_foreign(const ff_shard *shard) {
    return !shard->has_hash;
}

bool ff_shard_was_checked(const ff_shard *shard) {
    return shard->has_hash && !shard->unchecked_import;
}

bool ff_shard_has_colours(const ff_shard *shard) {
    return shard->columns[FF_COLUMN_FLAGS].name && !shard->bool_flags;
}

void ff_shard_describe(const ff_shard *shard, char *text, size_t size) {
    const char *label = shard->columns[FF_COLUMN_LABEL].name;
    char ignored[NAMES_TEXT];
    list_columns(shard, false, ignored);
    snprintf(text, size, "board from 'mover' and 'opponent', label from '%s'%s%s%s%s",
             label ? label : FF_NO_COLUMN, shard->bool_flags ? ", exactness from 'flags'" : "",
             shard->columns[FF_COLUMN_GAME].name ? "" : ", games told apart by their discs",
             *ignored ? "; ignored: " : "", ignored);
}

static const char *fault_of(const ff_position *row) {
    if (row->board.mover & row->board.opponent) return "both sides have a disc on one square";
    if (fabsf(row->label) > FF_LABEL_MAX) return "the label is not a margin in discs";
    if (row->move > FF_NO_MOVE) return "the move is not a square";
    if (row->result != FF_NO_RESULT && abs(row->result) > FF_SQUARES)
        return "the result is beyond 64";
    return NULL;
}

static ff_error *check_rows(ff_shard *shard, ff_position *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(&rows[i]);
        if (fault) return FF_FAIL("'%s', row %" PRIu64 ": %s", shard->name, shard->next + i, fault);
        if (shard->columns[FF_COLUMN_GAME].name) continue;
        const ff_position *last = &shard->previous;
        rows[i].game = last->game + !ff_position_follows(last->board, rows[i].board);
        shard->previous = rows[i];
    }
    ff_row_hash_add(shard->hash, rows, count);
    shard->next += count;
    const bool done = shard->next == shard->rows;
    if (done && shard->has_hash && ff_row_hash_value(shard->hash) != shard->stored_hash)
        return FF_FAIL("'%s' is damaged: its rows do not match its hash (if you changed them on "
                       "purpose, delete the attribute 'hash')",
                       shard->name);
    return NULL;
}

ff_error *ff_shard_next(ff_shard *shard, ff_position *rows, size_t capacity, size_t *count) {
    *count = 0;
    size_t wanted = FF_H5_CHUNK_ROWS - shard->next % FF_H5_CHUNK_ROWS;
    if (wanted > capacity) wanted = capacity;
    if (wanted > shard->rows - shard->next) wanted = shard->rows - shard->next;
    for (size_t i = 0; i < wanted; i++)
        rows[i] =
            (ff_position){.label = NAN, .score = NAN, .move = FF_NO_MOVE, .result = FF_NO_RESULT};
    for (int id = 0; wanted && id < FF_SHARD_COLUMNS; id++) {
        const char *name = shard->columns[id].name;
        if (!name) continue;
        const ff_h5_type type = shard->columns[id].type;
        const size_t width = ff_h5_type_size(type);
        FF_TRY(ff_h5_column_read(&shard->table, name, type, shard->next, wanted, shard->values));
        ff_copy_values((char *)rows + ff_shard_columns[id].offset, sizeof *rows,
                       (char *)shard->values, width, width, wanted);
    }
    FF_TRY(check_rows(shard, rows, wanted));
    *count = wanted;
    return NULL;
}

void ff_shard_close(ff_shard *shard) {
    if (!shard) return;
    ff_h5_close(shard->file);
    ff_row_hash_free(shard->hash);
    free(shard->name);
    free(shard);
}

ff_error *ff_shard_read(const char *path, ff_positions *out, uint64_t *hash) {
    ff_shard *shard = NULL;
    FF_TRY(ff_shard_open(&(ff_shard_source){.path = path}, &shard));
    const size_t total = shard->rows;
    ff_error *error = ff_positions_reserve(out, total + 1) ? NULL : FF_NO_MEMORY();
    for (size_t done = 0, count = 1; !error && count; done += count)
        error = ff_shard_next(shard, out->rows + out->count + done, total - done, &count);
    if (!error) out->count += total;
    if (!error && hash) *hash = ff_row_hash_value(shard->hash);
    ff_shard_close(shard);
    return error;
}

bool ff_shard_is_other_format(const ff_shard_source *source) {
    ff_h5 *file = NULL;
    char *format = NULL;
    ff_error *error =
        source->data ? ff_h5_open_memory(source->path, source->data, source->size, NULL, 0, &file)
                     : ff_h5_open(source->path, NULL, 0, &file);
    if (!error) error = ff_h5_get_text(file, "format", &format);
    const bool other = !error && strcmp(format, FF_SHARD_FORMAT) != 0;
    ff_error_free(error);
    free(format);
    ff_h5_close(file);
    return other;
}
