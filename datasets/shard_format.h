/* What the writer and the reader of shards agree on. */
#pragma once
#include "base/hdf5/hdf5.h"
#include "datasets/position.h"
#include <string.h>

#define FF_SHARD_FORMAT "flipforge-shard"
#define FF_SHARD_TABLE "positions"
enum { FF_SHARD_VERSION = 1 };

typedef enum {
    FF_COLUMN_MOVER,
    FF_COLUMN_OPPONENT,
    FF_COLUMN_LABEL, /* those up to here are required */
    FF_COLUMN_GAME,
    FF_COLUMN_SCORE,
    FF_COLUMN_DEPTH,
    FF_COLUMN_MOVE,
    FF_COLUMN_FLAGS,
    FF_COLUMN_RESULT,
    FF_SHARD_COLUMNS
} ff_shard_column_id;

typedef struct {
    const char *name;
    ff_h5_type type;
    size_t offset; /* in ff_position */
} ff_shard_column;

extern const ff_shard_column ff_shard_columns[FF_SHARD_COLUMNS];

/* Copies between rows and a column. Constant widths let the compiler use plain moves. */
static inline void ff_copy_values(char *to, size_t to_step, const char *from, size_t from_step,
                                  size_t width, size_t count) {
    if (width == sizeof(uint64_t))
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, sizeof(uint64_t));
    else if (width == sizeof(float))
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, sizeof(float));
    else
        for (size_t i = 0; i < count; i++) to[i * to_step] = from[i * from_step];
}
