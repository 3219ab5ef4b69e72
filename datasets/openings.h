/* A list of openings, for matches and self-play. No two lead to the same position, under any
 * symmetry, and none ends the game. */
#pragma once
#include "base/hash_set.h"
#include "base/progress.h"
#include "core/game.h"
#include "datasets/reading.h"
#include <stdio.h>

enum { FF_MAX_OPENINGS = 1000000 };

/* A zeroed one is empty. Free it even after a failure. */
typedef struct {
    /* Play goes on from each one's `board` and `colour`; that side may have to pass. An opening
     * given as a board has no moves. */
    ff_game *games;
    size_t count, capacity;
    size_t duplicates; /* left out, since an earlier opening leads to the same position */
    ff_hash_set positions;
} ff_openings;

/* Where a user's openings are, and how to take them. */
typedef struct {
    const char *path; /* anything that is data; "-" is standard input */
    int moves;        /* cut each game after so many moves; 0 takes it whole */
    ff_reading reading;
} ff_opening_file;

FF_CHECKED ff_error *ff_openings_add(ff_openings *openings, const ff_game *game);
/* Adds those of a file, and fails if it has none. With `reversi`, moves must be from the Reversi
 * start. `progress` gets notes on what was assumed or left out. */
FF_CHECKED ff_error *ff_openings_read(ff_openings *openings, const ff_opening_file *file,
                                      bool reversi, const ff_progress *progress);
/* One opening a line, which ff_openings_read gives back with the same hash and no note. */
void ff_openings_print(const ff_openings *openings, FILE *stream);
/* The same, as a file that appears whole or not at all. */
FF_CHECKED ff_error *ff_openings_save(const ff_openings *openings, const char *path);
void ff_openings_shuffle(ff_openings *openings, uint64_t seed);
/* Identifies the positions that the openings lead to, and their order. */
uint64_t ff_openings_hash(const ff_openings *openings);
void ff_openings_free(ff_openings *openings);

/* Reads the value of --start. */
FF_CHECKED ff_error *ff_start_parse(const char *name, bool *reversi);
