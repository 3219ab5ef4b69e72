/* The records that a list is made from, and which of them are of one game.
 *
 * Equal players, moves and result do not make one game: engines repeat themselves, and so do people
 * with a prepared draw. Such records are of different games only where they show it: by dates that
 * differ, or by standing in one source under different labels. */
#pragma once
#include "arena/stats/ratings.h"
#include "core/game.h"

typedef struct {
    int players[2];  /* by colour */
    int half_points; /* Black's */
    bool has_moves;
    uint64_t moves, opening; /* hashes */
    int source;              /* the number of its file or match */
    uint64_t label;          /* a hash of all that its source says to tell it from others */
    /* A hash of when it was played, and how finely that is given. "2003" may be "2003.05.01", so
     * only dates of one precision are compared. */
    uint64_t date;
    int date_precision;
} ff_rated_record;

/* A zeroed one is empty. */
typedef struct {
    ff_rated_record *items;
    size_t count, capacity;
} ff_rated_records;

/* A record with all that the game itself gives. The first `opening_plies` were set beforehand. */
ff_rated_record ff_rated_record_of(const ff_game *game, int opening_plies, double black_margin);
FF_CHECKED ff_error *ff_rated_records_add(ff_rated_records *records, const ff_rated_record *record);
/* Sets `results`, which the caller frees, to each game once, with Black first. */
FF_CHECKED ff_error *ff_rated_records_merge(ff_rated_records *records, ff_rated_result **results,
                                            size_t *count);
