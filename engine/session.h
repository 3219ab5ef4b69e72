/* What the two protocols share: the game, its clocks and the player. Private to engine/. */
#pragma once
#include "engine/inbox.h"
#include "engine/player.h"

enum { FF_COMPLAINT_SIZE = 256 }; /* bytes */

/* How the game should go on from the engine's last move. */
typedef struct {
    int count;          /* of boards; 0 before any move */
    ff_board boards[3]; /* before that move, after it, and after the best reply */
    ff_colour colour;   /* the engine's */
} ff_forecast;

typedef struct {
    ff_engine_player player;
    const char *name;
    ff_inbox *inbox;
    FILE *output;
    ff_game game;
    ff_game_clock clocks[2]; /* by colour */
    ff_forecast forecast;
    double thought;            /* NBoard: seconds of the last `go`, until its move is played */
    ff_game_clock fresh_clock; /* GTP: as at the start of a game */
    double komi;               /* GTP: discs that are added to White's */
    int undo_count;            /* GTP: the game's length before each move that can be undone */
    uint8_t undo[2 * FF_MAX_PLIES];
} ff_session;

/* The limits of a search that ignores the clock, and that `ping` stops. It starts afresh. */
ff_search_limits ff_session_begin_analysis(ff_session *session);
/* Chooses a move for the side to move in `game`, within its clock, which is not charged. */
ff_search_result ff_session_think(ff_session *session, const ff_game *game,
                                  const atomic_bool *stop);
/* If the engine is to ponder and the game is as forecast, searches until a command comes. */
void ff_session_ponder(ff_session *session);

bool ff_nboard_knows(const char *name);
void ff_nboard_answer(ff_session *session, ff_command_line *line);
bool ff_gtp_knows(const char *name);
void ff_gtp_answer(ff_session *session, ff_command_line *line);
