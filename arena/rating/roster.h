/* The players of a rating list. One that played in a saved match is known by its identity, whatever
 * it was called there. One that is only named in a file of games is known by that name. */
#pragma once
#include "arena/entrant.h"
#include "base/progress.h"
#include "core/game_tags.h"

enum { FF_LISTED_NAME_SIZE = FF_TAG_TEXT + 128 }; /* with room for what tells namesakes apart */

typedef struct {
    char name[FF_LISTED_NAME_SIZE];
    ff_entrant entrant; /* all zero for one that is known by name */
} ff_listed_player;

/* A zeroed one is empty. */
typedef struct {
    int count;
    ff_listed_player *players;
    json_t *by_identity, *by_name; /* objects that map to a player's number */
    json_t *entrants_called;       /* for each name in a match, the numbers that bore it */
} ff_roster;

void ff_roster_free(ff_roster *roster);

/* Each finds the player, or adds it. Give all entrants before any name. */
FF_CHECKED ff_error *ff_roster_add_entrant(ff_roster *roster, const ff_entrant *entrant,
                                           int *number);
/* If `may_be_entrant`, a name that exactly one entrant bore stands for that entrant. */
FF_CHECKED ff_error *ff_roster_add_name(ff_roster *roster, const char *name, bool may_be_entrant,
                                        int *number);
/* Last of all: gives namesakes their limits or hashes, so that no two names are equal. */
void ff_roster_tell_apart(ff_roster *roster, const ff_progress *progress);
/* The player with this name in the list, or else the only one that bore it in a match. */
FF_CHECKED ff_error *ff_roster_find(const ff_roster *roster, const char *name, int *number);

typedef struct {
    char text[96];
} ff_limits_text;
/* Such as "depth 4" or "10+0.1 s"; empty for a player that is known by name. */
ff_limits_text ff_listed_limits(const ff_listed_player *player);
