/* One game of self-play: its opening, its moves and its labels. */
#pragma once
#include "base/random.h"
#include "search/search.h"
#include "selfplay/lookahead.h"
#include "selfplay/selfplay.h"

enum { FF_MAX_GAME_ROWS = 128 };

typedef struct {
    uint64_t number;
    ff_random random;
    ff_board board;
    bool white, over;
    bool may_resign, resigned;
    int opening, stored_from; /* the plies where random moves end and rows begin */
    int count;
    ff_scored_moves kept;
    ff_position rows[FF_MAX_GAME_ROWS];
    /* What each row's search made of the move that was played; NaN if it did not look. */
    float played_scores[FF_MAX_GAME_ROWS];
} ff_selfplay_game;

/* One thread's tools. */
typedef struct {
    const ff_weights *weights;
    const ff_selfplay_settings *settings;
    const ff_lookahead_kernel *lookahead;
    ff_search *search;
    /* If set, this finds the move and its score in discs, in place of the weights. */
    void (*choose)(void *context, ff_board board, int *move, float *score);
    void *context;
    const atomic_bool *stop; /* may be NULL; a game that it has cut short is worthless */
} ff_selfplay_tools;

void ff_selfplay_begin(ff_selfplay_game *game, const ff_selfplay_settings *settings,
                       uint64_t number);
/* Plays one move, with any pass before it. False if the game's inexact part is over. */
bool ff_selfplay_advance(const ff_selfplay_tools *tools, ff_selfplay_game *game);
/* Plays the exact part, and labels all rows. */
void ff_selfplay_finish(const ff_selfplay_tools *tools, ff_selfplay_game *game);
