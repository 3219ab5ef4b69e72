/* Who makes the moves in the one game loop (game.h): weights, an outside engine, or the pair of
 * evaluators that distilling compares. */
#pragma once
#include "selfplay/game.h"
#include "selfplay/outside_engine.h"

struct ff_selfplay_player {
    /* Decides the position of `game`, whose mover has a move. `explored` is a random move that will
     * be played whatever it says, or FF_NO_MOVE. */
    ff_error *(*think)(ff_selfplay_tools *tools, ff_selfplay_game *game, int explored,
                       ff_turn_taken *out);
    const void *context;
    /* Their static scores guide the random moves. May be NULL if `temperature` and `balance` are 0.
     */
    const ff_weights *weights;
    bool scoreless; /* it never gives a score, so the labels are the games' results */
    bool in_turn;   /* it must finish a game before it begins the next */
    bool slow;      /* a game takes a good part of a second, or more */
    /* If not 0, the positions played are not the data. `think` appends rows of its own to
     * `tools->rows`, at most so many in a game, for which there is room. */
    size_t own_rows;
};

/* Up to FF_MAX_LOOKAHEAD it plays by the lookahead, and beyond that by the full search. */
ff_selfplay_player ff_weights_player(const ff_weights *weights,
                                     const ff_selfplay_settings *settings);
/* An engine scores only the move that it chooses, so `guide` scores the random moves. */
ff_selfplay_player ff_engine_player(const ff_outside_engine *engine, const ff_weights *guide);
