/* Replaying games at full speed: the kernels behind reading records. */
#pragma once
#include "base/isa.h"
#include "datasets/records/reader.h"

typedef struct {
    /* Plays squares, with implied passes, up to the first illegal one. Returns how many. */
    int (*play)(ff_game *game, const uint8_t *squares, int count);
    /* A row for each disc placed, labelled with Black's `result`. Returns how many. */
    size_t (*rows)(const ff_game *game, int result, ff_position *rows);
} ff_replay_kernel;

FF_KERNEL_DECLARE(const ff_replay_kernel, ff_replay);
