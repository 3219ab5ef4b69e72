/* Giving the other ranks what games are played with, in a `share` callback (base/ranks/cluster.h).
 * On rank 0 these read the first argument. On the others they fill `held`, which starts zeroed,
 * lasts from one call to the next, and is the caller's to free. */
#pragma once
#include "datasets/openings.h"
#include "eval/weights.h"

/* Makes *weights point to the copy, or NULL where rank 0 has NULL. Weights that the others hold
 * already are not sent again. Rank 0 needs a `held` too, to remember those. */
typedef struct {
    ff_weights *weights;
    uint64_t hash;
} ff_held_weights;
FF_CHECKED ff_error *ff_share_weights(const ff_weights **weights, ff_held_weights *held);

/* Likewise. Of the copy, only `games` and `count` are filled. */
typedef struct {
    ff_openings openings;
    uint64_t hash;
} ff_held_openings;
FF_CHECKED ff_error *ff_share_openings(const ff_openings **openings, ff_held_openings *held);
