/* Who is who, between the players of a command and those that a saved match knows.
 *
 * A player is known by its identity (arena/entrant.h), whatever its name and place. One that is not
 * known joins. If it has the name and the settings of a saved player but other files, it is a new
 * build, and gets a name of its own. Saved players that the command leaves out are absent. */
#pragma once
#include "arena/saved/contents.h"
#include "arena/standings.h"

typedef struct {
    int count;                   /* of players, once those who join are saved too */
    int places[FF_MAX_PLAYERS];  /* in the standings, by the number in the file */
    int numbers[FF_MAX_PLAYERS]; /* in the file, by the place in the standings */
} ff_roster;

/* Gives the players of the new `standings` their saved names, and adds the absent ones. Refuses
 * what looks like a mistake: changed limits under the same name, or any change under an SPRT. */
FF_CHECKED ff_error *ff_roster_join(ff_roster *roster, const ff_match_contents *saved,
                                    const ff_match *match, ff_standings *standings,
                                    const ff_progress *progress);
