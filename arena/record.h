/* One game of a match, while it is played and afterwards. */
#pragma once
#include "arena/entrant.h"
#include "arena/fault.h"
#include "core/ggf.h"

/* What a player spent on the moves it chose. */
typedef struct {
    int64_t moves, nodes;
    double seconds, longest_seconds; /* of all the moves, and of one */
} ff_effort;

/* All that the standings need of a game. */
typedef struct {
    int margin;     /* Black's; +-64 after a forfeit */
    ff_fault fault; /* the loser's */
    char detail[FF_DETAIL_SIZE];
    uint64_t hash;       /* of the moves that the opening and the players made */
    ff_effort effort[2]; /* by colour */
    double adjudication_seconds;
} ff_game_result;

/* The first player has Black in the first game and White in the second. */
typedef struct {
    int players[2];
    int64_t opening; /* counts on past the end of the list, where that is repeated */
    ff_game_result games[2];
} ff_pair_result;

typedef struct {
    ff_game game;
    int opening_count;                                 /* plies */
    float scores[FF_MAX_PLIES], seconds[FF_MAX_PLIES]; /* by ply; NAN where there is none */
    ff_game_result result;
} ff_played_game;

void ff_effort_add(ff_effort *total, const ff_effort *more);
/* The first player's margin in game 0 or 1 of a pair. */
static inline int ff_pair_margin(const ff_pair_result *pair, int game) {
    return game == 0 ? pair->games[0].margin : -pair->games[1].margin;
}

void ff_record_begin(ff_played_game *record, const ff_game *opening);
/* The game as one line of GGF, with its players, scores, result, and the cause of a forfeit. */
char *ff_record_ggf(const ff_played_game *record, const ff_entrant *black, const ff_entrant *white,
                    char text[FF_GGF_TEXT]);
