/* The computer player that the engine, the arena and the commands share: a search, with the limits
 * and the time management that turn a budget into moves. */
#pragma once
#include "search/budget.h"
#include "search/game_clock.h"
#include "search/search.h"

typedef struct {
    ff_budget budget;
    int exact_empties; /* solves exactly, whatever the depth, with this many empties or fewer */
    bool selective;    /* prunes with ProbCut */
    int threads;       /* on one position; 0 is 1 */
    int hash_bits;     /* the table has 2^hash_bits entries; 0: a size that suits the budget */
    const ff_search_parameters *parameters; /* copied on opening; NULL: the defaults */
} ff_search_player_settings;

enum { FF_PLAYING_HASH_BITS = 22 }; /* the most that a budget is given: 64 MB */

/* The largest table that fits in this much memory. */
int ff_hash_bits_within(uint64_t bytes);
/* A table that suits an exact solve: 1 to 512 MB. */
int ff_hash_bits_for_solving(int empties);

/* The budget, `exact_empties` and `selective` may be changed between moves, and so may the
 * parameters, through ff_search_set_parameters. */
typedef struct {
    ff_search_player_settings settings;
    ff_search *search;
} ff_search_player;

/* `weights` must outlive the player. Close the player even if this fails. */
FF_CHECKED ff_error *ff_search_player_open(ff_search_player *player, const ff_weights *weights,
                                           const ff_search_player_settings *settings);
/* Takes a player that is all zero too. */
void ff_search_player_close(ff_search_player *player);
/* Forgets all earlier searches, as before a new game. */
void ff_search_player_forget(ff_search_player *player);

/* The limits of one search. `clock` is the mover's as it stands, or NULL if there is none. */
ff_search_limits ff_search_player_limits(const ff_search_player *player, ff_board board,
                                         const ff_game_clock *clock);
/* Chooses a move within those limits. The caller charges the clock. `stop` may be NULL. */
ff_search_result ff_search_player_move(ff_search_player *player, ff_board board,
                                       const ff_game_clock *clock, const atomic_bool *stop);

/* The clock at the start of a game; it is not running if the budget has none. */
static inline ff_game_clock ff_budget_clock(const ff_budget *budget) {
    return (ff_game_clock){
        .running = budget->clock > 0, .left = budget->clock, .increment = budget->increment};
}
