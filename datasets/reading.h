/* How to read files that leave something open. All zero reads as the files say, and stops where
 * they could mean two things. Shards that flipforge wrote leave nothing open. */
#pragma once
#include "core/game.h"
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
    FF_SCORE_FOR_UNSET, /* the mover's; but labels that seem not to be are refused */
    FF_SCORE_FOR_BLACK,
    FF_SCORE_FOR_WHITE,
    FF_SCORE_FOR_OPPONENT,
    FF_SCORE_FOR_MOVER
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
    /* The value that means Black in a side column, or on a board of numbers. */
    const char *black_is;
    const char *encoding;  /* as iconv names it; NULL is UTF-8, or what a byte-order mark says */
    uint64_t unpack_limit; /* bytes; 0 is the rule in base/text/input.h */
    uint64_t memory;       /* the command's budget, of which a JSON value may take half; or 0 */
    bool results_alone;    /* also give PGN games that have a result but no moves */

    /* A file whose sides make no sense is refused, unless the fields above say that it is meant.
     * With a judge, so is one whose labels make none. */
    ff_judge *judge;
    bool only_warn;          /* for a command that shows data, and passes none on */
    bool replaces_estimates; /* so that only exact labels need make sense */
} ff_reading;

static inline bool ff_reads_labels(const ff_reading *reading) {
    return !reading->label_column || strcmp(reading->label_column, FF_NO_COLUMN) != 0;
}

/* Whether a file's score is the opposite of the margin of the side to move. */
static inline bool ff_negates_scores(const ff_reading *reading, ff_colour mover) {
    return reading->score_for == FF_SCORE_FOR_OPPONENT ||
           reading->score_for == (mover == FF_BLACK ? FF_SCORE_FOR_WHITE : FF_SCORE_FOR_BLACK);
}

/* A file may name the side that has just moved, and --black-is O then turns that round. */
bool ff_swaps_sides(const ff_reading *reading);
