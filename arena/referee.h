/* Playing games: the true board, the clocks, forfeits and adjudication. */
#pragma once
#include "arena/drivers/seat.h"

typedef struct {
    int adjudicate; /* a game ends by an exact solve at this many empties */
    bool plays_out; /* and then goes on with the perfect moves */
    ff_search *solver;
    const atomic_bool *stop;
} ff_referee;

/* Close the referee even if this fails. */
FF_CHECKED ff_error *ff_referee_open(ff_referee *referee, int adjudicate, bool plays_out,
                                     const atomic_bool *stop);
void ff_referee_close(ff_referee *referee);

/* Plays a game between `seats`, which are by colour. A program that fails is closed, so that its
 * next game restarts it. After a stop, the record means nothing. */
void ff_referee_play(const ff_referee *referee, ff_seat *const seats[2], const ff_game *opening,
                     ff_random *random, ff_played_game *record);
