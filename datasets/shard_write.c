#include "base/memory.h"
#include "datasets/shard.h"
#include "datasets/shard_format.h"
#include <stdio.h>

#define COLUMN(id, text, stored, field)                                                            \
    [id] = {.name = (text), .type = (stored), .offset = offsetof(ff_position, field)}

const ff_shard_column ff_shard_columns[FF_SHARD_COLUMNS] = {
    COLUMN(FF_COLUMN_MOVER, "mover", FF_H5_U64, board.mover),
    COLUMN(FF_COLUMN_OPPONENT, "opponent", FF_H5_U64, board.opponent),
    COLUMN(FF_COLUMN_LABEL, "label", FF_H5_F32, label),
    COLUMN(FF_COLUMN_GAME, "game", FF_H5_U64, game),
    COLUMN(FF_COLUMN_SCORE, "score", FF_H5_F32, score),
    COLUMN(FF_COLUMN_DEPTH, "depth", FF_H5_U8, depth),
    COLUMN(FF_COLUMN_MOVE, "move", FF_H5_U8, move),
    COLUMN(FF_COLUMN_FLAGS, "flags", FF_H5_U8, flags),
    COLUMN(FF_COLUMN_RESULT, "result", FF_H5_I8, result),
};

static ff_error *write_columns(ff_h5 *file, const ff_position *rows, size_t count,
                               const ff_shard_origin *origin) {
    FF_SCOPED char *values = FF_OWN(calloc(count + 1, sizeof(uint64_t)));
    if (!values) return FF_NO_MEMORY();
    for (int id = 0; id < FF_SHARD_COLUMNS; id++) {
        const ff_shard_column *column = &ff_shard_columns[id];
        const size_t width = ff_h5_type_size(column->type);
        if (count)
            ff_copy_values(values, width, (const char *)rows + column->offset, sizeof *rows, width,
                           count);
        const bool board = id == FF_COLUMN_MOVER || id == FF_COLUMN_OPPONENT;
        const bool compress = !origin->uncompressed && !(board && origin->plain_boards);
        char path[64];
        snprintf(path, sizeof path, FF_SHARD_TABLE "/%s", column->name);
        FF_TRY(ff_h5_write(file, path, column->type, FF_H5_SHAPE(count), values, compress));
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
    FF_TRY(ff_h5_create(path, FF_SHARD_FORMAT, FF_SHARD_VERSION, &file));
    ff_error *error = write_origin(file, origin, value);
    if (!error) error = write_columns(file, rows, count, origin);
    if (!error) error = ff_h5_commit(file);
    ff_h5_close(file);
    return error;
}
