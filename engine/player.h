/* Choosing a move to play: from the book, from what was pondered, or by a search. */
#pragma once
#include "engine/settings.h"

/* What pondering has found. */
typedef struct {
    ff_board board;
    int depth; /* that was asked for; 0 if there is nothing */
    ff_search_result deepest;
    bool finished;
} ff_pondered;

/* The budget, `book`, `vary` and `ponder` of the settings may be changed between moves. */
typedef struct {
    ff_engine_settings settings;
    ff_search_player built_in; /* it also keeps the time for an author's own search */
    ff_any_search search;
    ff_random random;
    ff_pondered pondered;
} ff_engine_player;

/* The weights and the book must outlive the player. Close it even if this fails. */
FF_CHECKED ff_error *ff_engine_player_open(ff_engine_player *player, const ff_weights *weights,
                                           const ff_engine_settings *settings);
/* Takes a player that is all zero too. */
void ff_engine_player_close(ff_engine_player *player);
/* Forgets all earlier searches, as before a new game. */
void ff_engine_player_forget(ff_engine_player *player);
/* Sets `vary`, `ponder` or a parameter of the search. A failure changes nothing. */
FF_CHECKED ff_error *ff_engine_player_set(ff_engine_player *player, const char *name,
                                          const char *value);

/* The limits of one search. `clock` is the mover's as it stands, or NULL, here and below. */
ff_search_limits ff_engine_player_limits(ff_engine_player *player, ff_board board,
                                         const ff_game_clock *clock);
/* The nodes and seconds are those spent in this call, for the caller to charge to the clock.
 * `stop` may be NULL. */
ff_search_result ff_engine_player_move(ff_engine_player *player, ff_board board,
                                       const ff_game_clock *clock, const atomic_bool *stop);
/* Searches a position that is expected, until `stop` is set or nothing is left to do. A later call
 * goes on with it, and ff_engine_player_move counts the time as its own. */
void ff_engine_player_ponder(ff_engine_player *player, ff_board board, const ff_game_clock *clock,
                             const atomic_bool *stop);
