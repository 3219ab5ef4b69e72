/* The openings of a match. No two lead to the same position, under any symmetry. */
#pragma once
#include "arena/hash_set.h"
#include "base/text/text.h"
#include "core/game.h"

enum { FF_MAX_OPENINGS = 1000000 };

/* A zeroed one is empty. Free it even after a failure. */
typedef struct {
    ff_game *games;
    size_t count, capacity;
    size_t duplicates; /* left out, since an earlier opening leads to the same position */
    ff_hash_set positions;
} ff_openings;

/* Reads the value of --start. */
FF_CHECKED ff_error *ff_start_parse(const char *name, bool *reversi);
FF_CHECKED ff_error *ff_openings_add(ff_openings *openings, const ff_game *game);
/* Adds all of our own. */
FF_CHECKED ff_error *ff_openings_add_builtin(ff_openings *openings, bool reversi);
/* Adds a list with one opening on each line, as moves or as a board. Blank lines, comments, a title
 * and a table's other columns are skipped. With `reversi`, moves must be from the Reversi start. */
FF_CHECKED ff_error *ff_openings_read(ff_openings *openings, ff_text *text, bool reversi);
void ff_openings_shuffle(ff_openings *openings, uint64_t seed);
/* Identifies the openings and their order. */
uint64_t ff_openings_hash(const ff_openings *openings);
void ff_openings_free(ff_openings *openings);
