/* Reading back the games of a saved match, with who chose which moves. */
#pragma once
#include "arena/standings.h"

typedef struct {
    ff_game game;
    int players[2]; /* by colour */
    /* The players chose the plies first_ply .. end_ply - 1. Those before are the opening's, and
     * those after are the adjudicator's. */
    int first_ply, end_ply;
} ff_saved_game;

typedef struct {
    int player_count;
    char names[FF_MAX_PLAYERS][FF_NAME_SIZE];
    int depths[FF_MAX_PLAYERS]; /* 0 for a player without that limit */
    int64_t pairs;
    ff_saved_game *games; /* two for each pair, in the order of games.ggf; the caller frees them */
} ff_saved_games;

/* Reads at most the first `most_pairs`. Free the games even if this fails. */
FF_CHECKED ff_error *ff_saved_games_read(const char *folder, int64_t most_pairs,
                                         ff_saved_games *out);
