/* The positions of a user's games and openings, which enter a book before any others. */
#pragma once
#include "datasets/dataset.h"

typedef struct {
    ff_board board; /* canonical */
    uint64_t games; /* that pass through it */
} ff_wanted_position;

/* All zeros is empty. Release with free(items). */
typedef struct {
    ff_wanted_position *items;
    size_t count, capacity;
} ff_wanted;

/* Adds the game's positions that have at most `max_plies` discs played. */
FF_CHECKED ff_error *ff_wanted_add_game(ff_wanted *wanted, const ff_game *game, int max_plies);
/* The same for each game or position of a dataset. Fails if none is so early. */
FF_CHECKED ff_error *ff_wanted_add_dataset(ff_wanted *wanted, ff_dataset *dataset, int max_plies,
                                           const ff_progress *progress);
/* Lists each position once: the most played first, and among equals the earlier in the game. */
void ff_wanted_rank(ff_wanted *wanted);
