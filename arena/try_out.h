/* Trying an outside engine before any game counts, so that a mistake in its command is an error
 * and not a row of forfeits. */
#pragma once
#include "arena/player.h"
#include "base/progress.h"
#include "datasets/openings.h"

/* Whether the player's protocol can bring it to this game's position. */
bool ff_player_can_set_up(const ff_player *player, const ff_game *game);

/* Starts the engine, gives it its options, asks for a move after `opening`, and ends it again.
 * Refuses common limits that it does not take, warns of such limits of its own, and sets the hash
 * of its program. `timeout` is in seconds. `gives_scores` may be NULL. */
FF_CHECKED ff_error *ff_player_try_out(ff_player *player, const ff_game *opening, double timeout,
                                       const ff_progress *progress, bool *gives_scores);
/* The same for each engine among `players`, which also has to be able to play all the openings. */
FF_CHECKED ff_error *ff_players_try_out(ff_player *players, int count, const ff_openings *openings,
                                        double timeout, const ff_progress *progress);
