#include "datasets/shard.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include <math.h>
#include <string.h>

#define FORMAT "flipforge-shard"
enum { VERSION = 1, REQUIRED_COLUMNS = 3, GAME_COLUMN = 3 };

static const struct column {
    const char *name;
    ff_h5_type type;
    size_t offset;
} columns[] = {
    {"positions/mover", FF_H5_U64, offsetof(ff_position, board.mover)},
    {"positions/opponent", FF_H5_U64, offsetof(ff_position, board.opponent)},
    {"positions/label", FF_H5_F32, offsetof(ff_position, label)},
    {"positions/game", FF_H5_U64, offsetof(ff_position, game)},
    {"positions/score", FF_H5_F32, offsetof(ff_position, score)},
    {"positions/depth", FF_H5_U8, offsetof(ff_position, depth)},
    {"positions/move", FF_H5_U8, offsetof(ff_position, move)},
    {"positions/flags", FF_H5_U8, offsetof(ff_position, flags)},
    {"positions/result", FF_H5_I8, offsetof(ff_position, result)},
};

/* Copies between rows and a column. Constant widths let the compiler use plain moves. */
static void copy_values(char *to, size_t to_step, const char *from, size_t from_step, size_t width,
                        size_t count) {
    if (width == 8)
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 8);
    else if (width == 4)
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, 4);
    else
        for (size_t i = 0; i < count; i++) to[i * to_step] = from[i * from_step];
}

static ff_error *write_columns(ff_h5 *file, const ff_position *rows, size_t count,
                               const ff_shard_origin *origin) {
    FF_SCOPED char *values = FF_OWN(calloc(count + 1, sizeof(uint64_t)));
    if (!values) return FF_NO_MEMORY();
    for (const struct column *c = columns; c < columns + FF_COUNT(columns); c++) {
        const size_t width = ff_h5_type_size(c->type);
        if (count)
            copy_values(values, width, (const char *)rows + c->offset, sizeof *rows, width, count);
        const bool board = c->offset < sizeof(ff_board);
        const bool compress = !origin->uncompressed && !(board && origin->plain_boards);
        FF_TRY(ff_h5_write(file, c->name, c->type, FF_H5_SHAPE(count), values, compress));
    }
    return NULL;
}

static ff_error *write_origin(ff_h5 *file, const ff_shard_origin *origin, uint64_t hash) {
    FF_TRY(ff_h5_set_integer(file, "hash", hash));
    FF_TRY(ff_h5_set_text(file, "program", "flipforge " FF_VERSION));
    FF_TRY(ff_h5_set_integer(file, "seed", origin->seed));
    FF_TRY(ff_h5_set_integer(file, "weights_hash", origin->weights_hash));
    return ff_h5_set_text(file, "settings", origin->settings ? origin->settings : "{}");
}

ff_error *ff_shard_write(const char *path, const ff_position *rows, size_t count,
                         const ff_shard_origin *origin, uint64_t *hash) {
    const ff_shard_origin unknown = {0};
    if (!origin) origin = &unknown;
    ff_row_hash *state = ff_row_hash_new();
    if (!state) return FF_NO_MEMORY();
    ff_row_hash_add(state, rows, count);
    const uint64_t value = ff_row_hash_value(state);
    ff_row_hash_free(state);
    if (hash) *hash = value;
    ff_h5 *file = NULL;
    FF_TRY(ff_h5_create(path, FORMAT, VERSION, &file));
    ff_error *error = write_origin(file, origin, value);
    if (!error) error = write_columns(file, rows, count, origin);
    if (!error) error = ff_h5_commit(file);
    ff_h5_close(file);
    return error;
}

struct ff_shard {
    ff_h5 *file;
    char *path;
    uint64_t rows, next;
    bool present[FF_COUNT(columns)], has_hash;
    uint64_t stored_hash;
    ff_row_hash *hash;
    ff_position previous;
    uint64_t values[FF_H5_CHUNK_ROWS];
};

static ff_error *inspect(ff_shard *shard) {
    ff_h5 *file = shard->file;
    if (ff_h5_has_attribute(file, "format")) FF_TRY(ff_h5_expect(file, FORMAT, VERSION));
    shard->has_hash = ff_h5_has_attribute(file, "hash");
    if (shard->has_hash) FF_TRY(ff_h5_get_integer(file, "hash", &shard->stored_hash));
    for (size_t i = 0; i < FF_COUNT(columns); i++) {
        shard->present[i] = ff_h5_has_array(file, columns[i].name);
        if (!shard->present[i] && i < REQUIRED_COLUMNS)
            return FF_FAIL("'%s' is not a shard: it has no /%s", shard->path, columns[i].name);
        if (!shard->present[i]) continue;
        ff_h5_shape shape;
        FF_TRY(ff_h5_shape_of(file, columns[i].name, &shape));
        if (i == 0) shard->rows = shape.size[0];
        if (shape.rank != 1 || shape.size[0] != shard->rows)
            return FF_FAIL("'%s' is damaged: /%s is not a column of %llu rows", shard->path,
                           columns[i].name, (unsigned long long)shard->rows);
    }
    return NULL;
}

ff_error *ff_shard_open(const char *path, ff_shard **out) {
    ff_shard *shard = *out = calloc(1, sizeof *shard);
    if (!shard) return FF_NO_MEMORY();
    shard->path = strdup(path);
    shard->hash = ff_row_hash_new();
    ff_error *error =
        shard->path && shard->hash ? ff_h5_open(path, NULL, 0, &shard->file) : FF_NO_MEMORY();
    if (!error) error = inspect(shard);
    if (!error) return NULL;
    ff_shard_close(shard);
    *out = NULL;
    return error;
}

uint64_t ff_shard_rows(const ff_shard *shard) {
    return shard->rows;
}

static const char *fault_of(const ff_position *row) {
    if (row->board.mover & row->board.opponent) return "both sides have a disc on one square";
    if (fabsf(row->label) > FF_LABEL_MAX) return "the label is not a margin in discs";
    if (row->move > FF_NO_MOVE) return "the move is not a square";
    if (row->result != FF_NO_RESULT && abs(row->result) > 64) return "the result is beyond 64";
    return NULL;
}

static ff_error *check_rows(ff_shard *shard, ff_position *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(&rows[i]);
        if (fault)
            return FF_FAIL("'%s', row %llu: %s", shard->path, (unsigned long long)(shard->next + i),
                           fault);
        if (shard->present[GAME_COLUMN]) continue;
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
                       shard->path);
    return NULL;
}

ff_error *ff_shard_next(ff_shard *shard, ff_position *rows, size_t capacity, size_t *count) {
    *count = 0;
    size_t n = FF_H5_CHUNK_ROWS - shard->next % FF_H5_CHUNK_ROWS;
    if (n > capacity) n = capacity;
    if (n > shard->rows - shard->next) n = shard->rows - shard->next;
    for (size_t i = 0; i < n; i++)
        rows[i] = (ff_position){.score = NAN, .move = FF_NO_MOVE, .result = FF_NO_RESULT};
    for (size_t i = 0; n && i < FF_COUNT(columns); i++) {
        if (!shard->present[i]) continue;
        const struct column *c = &columns[i];
        const size_t width = ff_h5_type_size(c->type);
        FF_TRY(ff_h5_read_rows(shard->file, c->name, c->type, shard->next, n, shard->values));
        copy_values((char *)rows + c->offset, sizeof *rows, (char *)shard->values, width, width, n);
    }
    FF_TRY(check_rows(shard, rows, n));
    *count = n;
    return NULL;
}

void ff_shard_close(ff_shard *shard) {
    if (!shard) return;
    ff_h5_close(shard->file);
    ff_row_hash_free(shard->hash);
    free(shard->path);
    free(shard);
}

ff_error *ff_shard_read(const char *path, ff_positions *out, uint64_t *hash) {
    ff_shard *shard = NULL;
    FF_TRY(ff_shard_open(path, &shard));
    const size_t total = shard->rows;
    ff_error *error = ff_positions_reserve(out, total + 1) ? NULL : FF_NO_MEMORY();
    for (size_t done = 0, count = 1; !error && count; done += count)
        error = ff_shard_next(shard, out->rows + out->count + done, total - done, &count);
    if (!error) out->count += total;
    if (!error && hash) *hash = ff_row_hash_value(shard->hash);
    ff_shard_close(shard);
    return error;
}

bool ff_shard_is_other_format(const char *path) {
    ff_h5 *file = NULL;
    char *format = NULL;
    ff_error *error = ff_h5_open(path, NULL, 0, &file);
    if (!error) error = ff_h5_get_text(file, "format", &format);
    const bool other = !error && strcmp(format, FORMAT) != 0;
    ff_error_free(error);
    free(format);
    ff_h5_close(file);
    return other;
}
