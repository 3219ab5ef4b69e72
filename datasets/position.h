/* A labelled position: one row of a dataset. Scores are discs for the mover. */
#pragma once
#include "core/game.h"
#include <stddef.h>

enum {
    FF_EXACT = 1,       /* the label is the result of perfect play */
    FF_EXPLORATORY = 2, /* the move played was not the search's choice */
    FF_WHITE_TO_MOVE = 4
};
enum { FF_NO_RESULT = -128 };

typedef struct {
    ff_board board;
    uint64_t game; /* equal for the rows of one game, which are adjacent */
    float label;
    float score;   /* the search's own score, or NaN */
    uint8_t depth; /* of that search */
    uint8_t move;  /* a square, FF_PASS or FF_NO_MOVE */
    uint8_t flags;
    int8_t result; /* the game's final margin for this mover, or FF_NO_RESULT */
} ff_position;

static inline ff_colour ff_position_colour(const ff_position *row) {
    return row->flags & FF_WHITE_TO_MOVE ? FF_WHITE : FF_BLACK;
}

/* A growing array; all zero is empty. Release with free(rows). */
typedef struct {
    ff_position *rows;
    size_t count, capacity;
} ff_positions;

/* Makes room for `more` rows after `count`. False without memory. */
bool ff_positions_reserve(ff_positions *positions, size_t more);

enum { FF_LABEL_MAX = 128 }; /* a sanity limit; a position with no label has NaN */

/* Whether `next` has the discs of `board` and one more: how games are told apart in files that
 * do not number them. */
static inline bool ff_position_follows(ff_board board, ff_board next) {
    const uint64_t before = board.mover | board.opponent, after = next.mover | next.opponent;
    const uint64_t added = after ^ before;
    return (added & after) && !(added & (added - 1));
}

/* The hash of a sequence of rows, however it is cut into calls. */
typedef struct ff_row_hash ff_row_hash;
/* NULL without memory. */
ff_row_hash *ff_row_hash_new(void);
void ff_row_hash_add(ff_row_hash *hash, const ff_position *rows, size_t count);
uint64_t ff_row_hash_value(const ff_row_hash *hash);
void ff_row_hash_free(ff_row_hash *hash);
