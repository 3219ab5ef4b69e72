/* A player as results and saved matches know it: by its settings alone, since its files may be long
 * gone. docs/compare.md lists the keys of those settings. */
#pragma once
#include "arena/player.h"
#include <jansson.h>

typedef struct {
    char name[FF_NAME_SIZE];
    /* Of all that decides its play: the weights, or the command with its folder and the contents of
     * its files; the limits, options and book. It is the same in every match and release. */
    uint64_t identity;
    uint64_t hash; /* of its weights or its program; 0 if that was not recorded */
    ff_budget budget;
    json_t *settings; /* owned */
} ff_entrant;

/* The caller owns what is returned, which is NULL without memory. */
json_t *ff_player_settings_json(const ff_player *player);
/* A copy of those settings with only the keys that make up the identity. */
json_t *ff_identity_json(const json_t *settings);

/* Takes over `settings`, which may be NULL for lack of memory. Free the entrant even if it fails.
 */
FF_CHECKED ff_error *ff_entrant_from_settings(json_t *settings, ff_entrant *entrant);
FF_CHECKED ff_error *ff_entrant_from_player(const ff_player *player, ff_entrant *entrant);
/* A copy, which has to be freed too. */
ff_entrant ff_entrant_copy(const ff_entrant *entrant);
/* Takes one that is all zero too. */
void ff_entrant_free(ff_entrant *entrant);

/* A string of any text, made printable; null for NULL. */
json_t *ff_json_printable(const char *text);
