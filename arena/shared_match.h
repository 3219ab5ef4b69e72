/* Giving the other ranks a match's players and conditions, in a `share` callback
 * (base/ranks/cluster.h). Rank 0 sends while the others receive. */
#pragma once
#include "arena/match.h"

/* A zeroed one is empty. */
typedef struct {
    ff_match match; /* without openings, test, cluster or folder */
    ff_player players[FF_MAX_PLAYERS];
    ff_error *unfit; /* why one of them cannot play on this machine */
} ff_shared_match;

FF_CHECKED ff_error *ff_shared_match_send(const ff_match *match);
/* Replaces what `shared` held, and tries out the outside programs. */
FF_CHECKED ff_error *ff_shared_match_receive(ff_shared_match *shared);
/* Fails if a program does not run here, or is not the one that rank 0 has. */
FF_CHECKED ff_error *ff_shared_match_check(const ff_shared_match *shared);
void ff_shared_match_clear(ff_shared_match *shared);
