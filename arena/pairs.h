/* The one loop that plays pairs of games, on threads or on ranks. Matches, duels and tunings differ
 * only in how they choose the pairs and what they do with the results. */
#pragma once
#include "arena/match.h"
#include "arena/record.h"

enum { FF_ORDERED_VALUE_SIZE = 48 };

typedef struct {
    int players[2];  /* of the match; the first has Black in the first game */
    int64_t opening; /* its number, which seeds the choices among a book's moves */
    ff_game start;
    /* New values for each side's options, by their index. An empty one stays as it is. */
    char values[2][FF_MAX_PLAYER_OPTIONS][FF_ORDERED_VALUE_SIZE];
} ff_pair_order;

typedef struct {
    ff_pair_order order;
    ff_played_game games[2];
} ff_played_pair;

/* The callbacks and the numbers are those of base/jobs.h. `receive` may be NULL. */
typedef struct {
    /* Gives the players, the adjudication, the patience with them, the seed, and who plays. */
    const ff_match *match;
    bool plays_out; /* an adjudicated game goes on with the perfect moves */
    int64_t first, end;
    int lead;
    void *context;
    ff_error *(*choose)(void *context, int64_t number, ff_pair_order *order, ff_job_choice *choice);
    ff_error *(*receive)(void *context, int64_t number, const ff_played_pair *pair);
    ff_error *(*count)(void *context, int64_t number, const ff_played_pair *pair, bool *done);
} ff_pair_loop;

/* If `progress` stops it, the call still succeeds, with what has been counted. */
FF_CHECKED ff_error *ff_pairs_play(const ff_pair_loop *loop, const ff_progress *progress);
/* What the ranks other than 0 do: they play the pairs of its loops until it closes the cluster. It
 * sends them the weights and books; an outside program has to be on their own machines. */
FF_CHECKED ff_error *ff_pairs_serve(ff_cluster *cluster, const ff_progress *progress);

ff_pair_result ff_played_pair_result(const ff_played_pair *pair);
