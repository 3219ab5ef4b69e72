/* A record: one game, or one position, as a file gives it. */
#pragma once
#include "core/game.h"
#include "core/game_tags.h"
#include "datasets/position.h"

enum { FF_NO_EMPTIES = -1, FF_RECORD_ROWS = FF_SQUARES + 1 };

/* What a file says that one of a game's positions is worth. */
typedef struct {
    int empties; /* which position, or FF_NO_EMPTIES */
    float score; /* for Black */
    bool exact;
    int move; /* the move given with a lone position, or FF_NO_MOVE */
} ff_known_score;

typedef struct {
    ff_game game;  /* a lone position is a game with no moves */
    uint64_t line; /* where it begins; in WTHOR and in shards, its number from 1 */
    int result;    /* Black's final margin, or FF_NO_RESULT */
    ff_known_score known;
    ff_game_tags tags; /* of GGF and PGN */
} ff_record;

/* Makes it a game at the standard start, of which nothing is known. */
void ff_record_clear(ff_record *record);

/* One row for each disc placed, and one for the last position of an unfinished game; none for
 * passes or the Reversi start's placing. The label is the known score, else the result, else NaN.
 * Game numbers are left 0. Returns the count. */
size_t ff_record_rows(const ff_record *record, ff_position rows[FF_RECORD_ROWS]);

/* Plays squares and passes, with implied passes, up to the first illegal one. Returns how many. */
int ff_play_legal(ff_game *game, const uint8_t *moves, int count);
/* The same, but an illegal one is an error. */
FF_CHECKED ff_error *ff_play_all(ff_game *game, const uint8_t *moves, int count);
