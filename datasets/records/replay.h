/* Replaying games at full speed: the kernels behind reading records. */
#pragma once
#include "base/isa.h"
#include "datasets/records/record.h"
#include <math.h>

typedef struct {
    /* Plays squares, with implied passes, up to the first that is illegal or a written pass.
     * Returns how many. */
    int (*play)(ff_game *game, const uint8_t *squares, int count);
    /* A row for each disc placed, labelled with Black's `result`. Returns how many. */
    size_t (*rows)(const ff_game *game, int result, ff_position *rows);
} ff_replay_kernel;

FF_KERNEL_DECLARE(const ff_replay_kernel, ff_replay);

/* A position of a game that Black won by `result`, which may be FF_NO_RESULT. */
static inline ff_position ff_game_row(ff_board board, ff_colour colour, int result) {
    const bool known = result != FF_NO_RESULT;
    const int margin = known && colour == FF_WHITE ? -result : result;
    return (ff_position){.board = board,
                         .label = known ? (float)margin : NAN,
                         .score = NAN,
                         .move = FF_NO_MOVE,
                         .flags = colour == FF_WHITE ? FF_WHITE_TO_MOVE : 0,
                         .result = (int8_t)margin};
}
