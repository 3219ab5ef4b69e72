/* The positions of recent rounds, held in memory to be trained on again. No schedule asks for
 * that, since fresh games teach more, but a plan may. */
#pragma once
#include "base/error.h"
#include "datasets/position.h"

/* What training needs of a position, in half the room. */
typedef struct __attribute__((packed)) {
    uint64_t mover, opponent;
    float label;
    uint8_t flags;
} ff_held_position;

typedef struct {
    ff_held_position *rows;
    size_t count;
} ff_held_round;

/* Oldest first; all zero is empty. */
typedef struct {
    ff_held_round *rounds;
    int count;
    size_t positions;
} ff_window;

FF_CHECKED ff_error *ff_window_add(ff_window *window, const ff_position *rows, size_t count,
                                   int threads);
/* Drops all but the newest `rounds`. Keeping none frees everything. */
void ff_window_keep(ff_window *window, int rounds);
/* Cuts the window into `count` even stretches, at most one for each position, and takes a random
 * position from each. So none comes twice, and memory is read in order. */
FF_CHECKED ff_error *ff_window_draw(const ff_window *window, uint64_t seed, size_t count,
                                    int threads, ff_position *out);

typedef struct {
    int rounds;   /* to draw from */
    double share; /* positions to draw for each new one */
    uint64_t seed;
    bool forget; /* no later round will draw from these positions, or from older ones */
} ff_replay;

/* Adds the draw to a batch of new positions, which then join the window. */
FF_CHECKED ff_error *ff_window_mix(ff_window *window, const ff_replay *replay, int threads,
                                   ff_positions *batch);
