/* Playing games against oneself into memory, and labelling their positions. shards.h does the same
 * into a folder. */
#pragma once
#include "base/ranks/cluster.h"
#include "selfplay/player.h"
#include "selfplay/sharing.h"

/* Appends the positions of games first .. first + count - 1 in order, at most 128 a game and
 * about 55. A game depends only on the weights, the settings and its number. A stop cuts searches
 * short and fails with FF_INTERRUPTED; some whole games from the first on then stay appended.
 * Put settings that come from outside through ff_selfplay_settings_check first. */
FF_CHECKED ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                                 uint64_t first, uint64_t count, int threads,
                                 const ff_progress *progress, ff_positions *out);

typedef struct {
    uint64_t first, count;
} ff_span;

typedef struct {
    ff_selfplay_player player;
    ff_selfplay_settings settings;
    ff_span games;
} ff_games_order;

/* A process's part in the games of a cluster. Set `cluster`, and leave the rest zero. */
typedef struct {
    ff_cluster *cluster;
    ff_held_weights weights;
    ff_held_openings openings;

    /* Of the games in progress. */
    ff_games_order order;
    atomic_int threads_begun;
    uint64_t chosen, appended;
    const ff_progress *progress;
    ff_positions *out;
} ff_selfplay_rank;

/* As ff_selfplay, for any player and on a cluster. Several ranks take only an ff_weights_player. */
FF_CHECKED ff_error *ff_selfplay_on(ff_selfplay_rank *rank, const ff_games_order *order,
                                    const ff_progress *progress, ff_positions *out);
/* What the other ranks give to ff_cluster_serve. */
ff_jobs ff_selfplay_jobs(ff_selfplay_rank *rank);
/* Frees what other ranks have sent it. */
void ff_selfplay_rank_clear(ff_selfplay_rank *rank);
