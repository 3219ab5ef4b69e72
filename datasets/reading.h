/* How to read files that leave something open. All zero reads as the files say, and stops where
 * they could mean two things. Shards that flipforge wrote leave nothing open. */
#pragma once
#include "core/board.h"
#include <string.h>

/* Who moves on a board that does not say. */
typedef enum {
    FF_TO_MOVE_UNSET, /* X; but a board of b and w is refused */
    FF_TO_MOVE_BLACK,
    FF_TO_MOVE_WHITE,
    FF_TO_MOVE_PARITY /* Black if the discs are even in number, unless Black must pass */
} ff_to_move;

/* Whose margin a file's scores are. */
typedef enum {
    FF_SCORE_FOR_MOVER,
    FF_SCORE_FOR_BLACK,
    FF_SCORE_FOR_WHITE,
    FF_SCORE_FOR_OPPONENT
} ff_score_for;

/* In place of a column's name: the file has no such column, whatever its header suggests. */
#define FF_NO_COLUMN "none"

/* Estimates the mover's margin in discs. False if it cannot. */
typedef bool ff_judge(ff_board board, float *discs);

typedef struct {
    bool skip_bad; /* count bad records and go on */
    ff_to_move to_move;
    ff_score_for score_for;
    /* Each is a name in the header, a number from 1, or NULL to go by the header. */
    const char *record_column, *side_column, *label_column;
    const char
        *black_is; /* the value that means Black in a side column, or on a board of numbers */
    const char *encoding;  /* as iconv names it; NULL is UTF-8 or UTF-16 */
    uint64_t unpack_limit; /* bytes; 0 is the rule in base/text/input.h */
    ff_judge *judge;       /* labels that contradict it get a warning; may be NULL */
} ff_reading;

static inline bool ff_reads_labels(const ff_reading *reading) {
    return !reading->label_column || strcmp(reading->label_column, FF_NO_COLUMN) != 0;
}
