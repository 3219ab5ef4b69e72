/* A random share of a dataset's games, chosen as the rows go by and kept in bounded memory. */
#pragma once
#include "base/error.h"
#include "datasets/position.h"

typedef struct {
    uint64_t seed;
    uint64_t below;    /* a game is chosen if the hash of its number is less */
    ff_positions kept; /* the rows of the chosen games, in their order */
} ff_game_sample;

/* `share` is from 0 to 1, and is halved whenever the rows reach `room`, which is at least 1.
 * Release the sample with free(kept.rows). */
FF_CHECKED ff_error *ff_game_sample_start(ff_game_sample *sample, double share, size_t room,
                                          uint64_t seed);
void ff_game_sample_offer(ff_game_sample *sample, const ff_position *rows, size_t count);
bool ff_game_sample_has(const ff_game_sample *sample, const ff_position *row);
void ff_game_sample_halve(ff_game_sample *sample);
