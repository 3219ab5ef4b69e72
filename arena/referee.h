/* Playing games: the true board, the clocks, forfeits and adjudication. */
#pragma once
#include "arena/drivers/seat.h"

typedef struct {
    int adjudicate; /* a game ends by an exact solve at this many empties */
    ff_search *solver;
    const atomic_bool *stop;
} ff_referee;

/* Close the referee even if this fails. */
FF_CHECKED ff_error *ff_referee_open(ff_referee *referee, int adjudicate, const atomic_bool *stop);
void ff_referee_close(ff_referee *referee);

/* Plays the opening with both colours. A program that fails is closed, so that its next game
 * restarts it. `ggf` may be NULL; otherwise it gets both games, and an adjudicated one goes on
 * there with the perfect moves. After a stop, the results mean nothing. */
void ff_referee_play_pair(const ff_referee *referee, ff_seat *first, ff_seat *second,
                          const ff_game *opening, ff_pair_result *result, char (*ggf)[FF_GGF_TEXT]);
