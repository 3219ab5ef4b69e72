/* A labelled position: one row of a dataset. Scores are discs for the mover. */
#pragma once
#include "core/board.h"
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

/* A growing array; all zero is empty. Release with free(rows). */
typedef struct {
    ff_position *rows;
    size_t count, capacity;
} ff_positions;

/* Makes room for `more` rows after `count`. False without memory. */
bool ff_positions_reserve(ff_positions *positions, size_t more);
