/* Playing one game: the true board, the clocks, forfeits and adjudication. */
#pragma once
#include "arena/drivers/seat.h"

typedef struct {
    int adjudicate;    /* a game ends by an exact solve at this many empties */
    ff_search *solver; /* may be NULL if `adjudicate` is 0 */
    bool play_out;     /* adds the perfect moves to the record of an adjudicated game */
    const atomic_bool *stop;
} ff_referee;

/* `seats` are by colour. A program that forfeits is closed, so that its next game restarts it.
 * Returns false, and no result, if stopped. */
bool ff_referee_play(const ff_referee *referee, ff_seat *const seats[2], const ff_game *opening,
                     ff_played_game *record);
