/* Playing games against oneself, and labelling their positions. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "eval/weights.h"

typedef struct {
    uint64_t seed;
    int depth;          /* at least 1 */
    int exact_empties;  /* play and labels are exact from here on */
    int opening_moves;  /* each game begins with 0 to this many random moves */
    double exploration; /* the chance of a random move after that */
    double blend;       /* the share of a label that comes from the next position's label */
    bool reversi;       /* the players place the four centre discs */
    double margin;      /* at depth 2, moves that look this many discs worse are not searched */
} ff_selfplay_settings;

ff_selfplay_settings ff_selfplay_defaults(void);

/* Appends the positions of games first .. first + count - 1 in order, at most 128 a game and
 * about 55. A game depends only on the weights, the settings and its number. */
FF_CHECKED ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                                 uint64_t first, uint64_t count, int threads,
                                 const ff_progress *progress, ff_positions *out);
