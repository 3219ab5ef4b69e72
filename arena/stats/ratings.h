/* Bradley-Terry ratings in Elo, with 95% intervals: the one fit behind match, sweep and rate.
 * docs/rate.md gives the method. */
#pragma once
#include "arena/stats/tally.h"
#include "base/error.h"

enum { FF_MAX_RATED_PLAYERS = 5000 }; /* the fit holds a number for every two of them */

/* One or more games of two different players from one opening, such as a pair. */
typedef struct {
    int first, second;
    uint64_t opening; /* any number; results that share it may be correlated */
    int games;
    /* How many games in all repeat these move for move, and so tell no more than one. 0 is 1. */
    int copies;
    double points; /* the first player's */
} ff_rated_result;

typedef struct {
    int player_count;
    ff_rated_result *results; /* the fit reorders them, and may swap their sides */
    size_t count;
    /* Players that stand at 0. Of several in one group, the first does. In a group without one,
     * the mean is 0 of those players whose ratings the games bound on both sides. */
    const int *anchors;
    int anchor_count;
} ff_rating_input;

typedef struct {
    /* An end that the games do not bound, as after a perfect score, is infinite. An anchor's
     * interval has no width. A player without games has no estimate. */
    ff_estimate elo;
    int group;          /* the lowest player that games link it to; groups share no scale */
    bool is_anchor;     /* it alone is its group's 0 */
    bool virtual_draws; /* a pairing of its own got one, to keep the ratings finite */
} ff_rating;

/* `ratings` has room for each player. */
FF_CHECKED ff_error *ff_ratings_compute(const ff_rating_input *input, ff_rating *ratings);

typedef struct {
    int first, second;
    int room;   /* the most batches that it may get */
    int chosen; /* set to the batches that it gets */
} ff_candidate_pairing;

/* Hands out up to `batches`, each to the pairing whose next games would most shrink the sum of the
 * ratings' variances. Players need no games yet. The choice rests on the ratings so far, so play a
 * few batches and ask again: a new player meets the middle of the list, and then its neighbours. */
FF_CHECKED ff_error *ff_ratings_choose(const ff_rating_input *input,
                                       ff_candidate_pairing *candidates, int count, int batches,
                                       int games_per_batch);
