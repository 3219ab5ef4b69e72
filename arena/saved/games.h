/* Reading back the games of a saved match of any release, with who chose which moves. */
#pragma once
#include "arena/entrant.h"
#include "arena/fault.h"
#include "arena/match.h"

typedef struct {
    ff_game game;
    int players[2];  /* by colour */
    int margin;      /* Black's; +-64 after a forfeit */
    ff_fault fault;  /* the loser's */
    int64_t opening; /* its number in the match's list */
    double seconds;  /* that both players thought */
    /* The players chose the plies first_ply .. end_ply - 1. Those before are the opening's, and
     * those after are the adjudicator's. */
    int first_ply, end_ply;
} ff_saved_game;

typedef struct {
    int player_count;
    ff_entrant players[FF_MAX_PLAYERS]; /* in the order in which they joined */
    int64_t pairs;
    ff_saved_game *games; /* two for each pair, in the order of games.ggf */
} ff_saved_games;

/* Reads at most the first `most_pairs`, without a lock. Free the games even if this fails. */
FF_CHECKED ff_error *ff_saved_games_read(const char *folder, int64_t most_pairs,
                                         ff_saved_games *out);
void ff_saved_games_free(ff_saved_games *games);
