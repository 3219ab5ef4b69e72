/* The one game loop: a game's opening, its moves by a player (player.h), its exact ending, and its
 * labels (labels.h). */
#pragma once
#include "base/random.h"
#include "datasets/position.h"
#include "search/search.h"
#include "selfplay/lookahead.h"
#include "selfplay/settings.h"

enum { FF_MAX_GAME_ROWS = 128 };

typedef struct {
    uint64_t number;
    ff_random random;
    ff_game played; /* from the start, or from the filled centre in Reversi */
    bool over, resigned;
    bool avoids_routs;        /* the settings `lead` and `resign` apply */
    int opening, stored_from; /* the plies where random moves end and rows begin */
    int count;
    ff_scored_moves kept;
    ff_position rows[FF_MAX_GAME_ROWS];
    /* What each row's search made of the move that was played; NaN if it did not look. */
    float played_scores[FF_MAX_GAME_ROWS];
} ff_selfplay_game;

/* A player's decision. Scores are in discs for the mover, and are NaN unless it sets them. */
typedef struct {
    int move;
    float score;
    float played_score; /* of the random move, if there is one */
    int depth, flags;
} ff_turn_taken;

typedef struct ff_selfplay_player ff_selfplay_player;

/* What one thread plays with. */
typedef struct {
    const ff_selfplay_player *player;
    const ff_selfplay_settings *settings;
    int thread; /* from 0 */
    const ff_lookahead_kernel *lookahead;
    ff_search *search; /* with the player's weights */
    const atomic_bool *stop;
    ff_positions rows; /* where the data goes; its room is fixed */
} ff_selfplay_tools;

/* Plays games first .. first + count - 1 in `games`, and appends their data to `tools->rows`. They
 * advance together, so that one ply's weights stay in the cache. After a stop, the data is
 * worthless.
 */
FF_CHECKED ff_error *ff_play_games(ff_selfplay_tools *tools, ff_selfplay_game *games,
                                   uint64_t first, int count);
