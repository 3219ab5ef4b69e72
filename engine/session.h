/* What the two protocols share: the game, its clocks and the search. Private to engine/. */
#pragma once
#include "engine/engine.h"
#include "engine/inbox.h"
#include "search/game_clock.h"

typedef struct {
    ff_engine_settings settings;
    ff_search_parameters parameters;
    ff_search_player player;
    ff_inbox *inbox;
    FILE *output;
    ff_game game;
    ff_game_clock clocks[2];   /* by colour */
    double thought;            /* NBoard: seconds of the last `go`, until its move is played */
    ff_game_clock fresh_clock; /* GTP: as at the start of a game */
    int undo_count;            /* GTP: the game's length before each move that can be undone */
    uint8_t undo[2 * FF_MAX_PLIES];
} ff_session;

/* The limits of a search that ignores the clock, and that `ping` stops. */
ff_search_limits ff_session_analysis_limits(ff_session *session);
/* Chooses a move for the side to move in `game`, within its clock, which is not charged. */
ff_search_result ff_session_think(ff_session *session, const ff_game *game,
                                  const atomic_bool *stop);
FF_CHECKED ff_error *ff_session_set_parameter(ff_session *session, const char *name,
                                              const char *value);

bool ff_nboard_knows(const char *name);
void ff_nboard_answer(ff_session *session, ff_command_line *line);
bool ff_gtp_knows(const char *name);
void ff_gtp_answer(ff_session *session, ff_command_line *line);
