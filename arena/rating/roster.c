#include "arena/rating/roster.h"
#include "arena/stats/ratings.h"
#include "arena/words.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { IDENTITY_TEXT = 17, SHORT_HASH_SHIFT = 32, MS_PER_SECOND = 1000 };

void ff_roster_free(ff_roster *roster) {
    for (int i = 0; i < roster->count; i++) ff_entrant_free(&roster->players[i].entrant);
    free(roster->players);
    json_decref(roster->by_identity);
    json_decref(roster->by_name);
    json_decref(roster->entrants_called);
}

static ff_error *prepare(ff_roster *roster) {
    if (roster->players) return NULL;
    roster->players = calloc(FF_MAX_RATED_PLAYERS, sizeof *roster->players);
    roster->by_identity = json_object();
    roster->by_name = json_object();
    roster->entrants_called = json_object();
    const bool ready =
        roster->players && roster->by_identity && roster->by_name && roster->entrants_called;
    return ready ? NULL : FF_NO_MEMORY();
}

static ff_error *find_or_add(ff_roster *roster, json_t *map, const char *key, const char *name,
                             int *number) {
    const json_t *known = json_object_get(map, key);
    *number = known ? (int)json_integer_value(known) : roster->count;
    if (known) return NULL;
    if (roster->count == FF_MAX_RATED_PLAYERS)
        return FF_FAIL("a list has at most %d players; rate fewer sources", FF_MAX_RATED_PLAYERS);
    ff_copy_printable(roster->players[roster->count++].name, FF_TAG_TEXT, name);
    return json_object_set_new_nocheck(map, key, json_integer(*number)) ? FF_NO_MEMORY() : NULL;
}

static ff_error *remember_name(ff_roster *roster, const char *name, int number) {
    json_t *bearers = json_object_get(roster->entrants_called, name);
    if (!bearers && json_object_set_new(roster->entrants_called, name, bearers = json_array()) != 0)
        return FF_NO_MEMORY();
    for (size_t i = 0; i < json_array_size(bearers); i++)
        if (json_integer_value(json_array_get(bearers, i)) == number) return NULL;
    return json_array_append_new(bearers, json_integer(number)) ? FF_NO_MEMORY() : NULL;
}

ff_error *ff_roster_add_entrant(ff_roster *roster, const ff_entrant *entrant, int *number) {
    FF_TRY(prepare(roster));
    char key[IDENTITY_TEXT];
    snprintf(key, sizeof key, "%016" PRIx64, entrant->identity);
    FF_TRY(find_or_add(roster, roster->by_identity, key, entrant->name, number));
    ff_listed_player *player = &roster->players[*number];
    if (!player->entrant.settings) player->entrant = ff_entrant_copy(entrant);
    return remember_name(roster, entrant->name, *number);
}

static bool find_only_bearer(const ff_roster *roster, const char *name, int *number) {
    const json_t *bearers = json_object_get(roster->entrants_called, name);
    *number = (int)json_integer_value(json_array_get(bearers, 0));
    return json_array_size(bearers) == 1;
}

ff_error *ff_roster_add_name(ff_roster *roster, const char *name, bool may_be_entrant,
                             int *number) {
    FF_TRY(prepare(roster));
    if (may_be_entrant && find_only_bearer(roster, name, number)) return NULL;
    return find_or_add(roster, roster->by_name, name, name, number);
}

ff_limits_text ff_listed_limits(const ff_listed_player *player) {
    const ff_budget *budget = &player->entrant.budget;
    ff_limits_text parts[3] = {0};
    int count = 0;
    if (budget->depth) snprintf(parts[count++].text, sizeof *parts, "depth %d", budget->depth);
    if (budget->nodes)
        snprintf(parts[count++].text, sizeof *parts, "%" PRIu64 " nodes", budget->nodes);
    if (budget->clock > 0)
        snprintf(parts[count++].text, sizeof *parts, "%g+%g s", budget->clock, budget->increment);
    else if (budget->movetime > 0)
        snprintf(parts[count++].text, sizeof *parts, "%g ms", MS_PER_SECOND * budget->movetime);
    ff_limits_text out;
    snprintf(out.text, sizeof out.text, "%s%s%s%s%s", parts[0].text, count > 1 ? ", " : "",
             parts[1].text, count > 2 ? ", " : "", parts[2].text);
    return out;
}

/* What may follow a name, plainest first. The last never fails to tell entrants apart. */
typedef enum { BY_LIMITS, BY_HASH, BY_BOTH, BY_IDENTITY } distinction;

static void write_name(ff_listed_player *player, distinction by) {
    const ff_entrant *entrant = &player->entrant;
    const ff_limits_text limits = ff_listed_limits(player);
    const uint32_t hash = (uint32_t)(entrant->hash >> SHORT_HASH_SHIFT);
    char *name = player->name;
    const size_t size = sizeof player->name;
    if (by == BY_LIMITS)
        snprintf(name, size, "%s (%s)", entrant->name, *limits.text ? limits.text : "no limit");
    else if (by == BY_HASH)
        snprintf(name, size, "%s (%08" PRIx32 ")", entrant->name, hash);
    else if (by == BY_BOTH)
        snprintf(name, size, "%s (%08" PRIx32 ", %s)", entrant->name, hash, limits.text);
    else
        snprintf(name, size, "%s (id %016" PRIx64 ")", entrant->name, entrant->identity);
}

static bool has_namesake(const ff_roster *roster, int player) {
    for (int i = 0; i < roster->count; i++)
        if (i != player && strcmp(roster->players[i].name, roster->players[player].name) == 0)
            return true;
    return false;
}

static bool is_entrant_called(const ff_listed_player *player, const char *name) {
    return player->entrant.settings && strcmp(player->entrant.name, name) == 0;
}

/* Renames all entrants of that name in one way. Returns whether that was enough. */
static bool rename_all(ff_roster *roster, const char *name, distinction by) {
    for (int i = 0; i < roster->count; i++)
        if (is_entrant_called(&roster->players[i], name)) write_name(&roster->players[i], by);
    for (int i = 0; i < roster->count; i++)
        if (is_entrant_called(&roster->players[i], name) && has_namesake(roster, i)) return false;
    return true;
}

void ff_roster_tell_apart(ff_roster *roster, const ff_progress *progress) {
    for (int i = 0; i < roster->count; i++) {
        const ff_entrant *entrant = &roster->players[i].entrant;
        if (!entrant->settings || !has_namesake(roster, i)) continue;
        if (json_object_get(roster->by_name, entrant->name))
            ff_progress_notef(progress,
                              "the games in files do not say which '%s' played them, so it is "
                              "rated apart; where there is a match's folder, name that",
                              entrant->name);
        distinction by = BY_LIMITS;
        while (!rename_all(roster, entrant->name, by) && by < BY_IDENTITY) by++;
    }
}

ff_error *ff_roster_find(const ff_roster *roster, const char *name, int *number) {
    for (*number = 0; *number < roster->count; ++*number)
        if (strcmp(roster->players[*number].name, name) == 0) return NULL;
    if (find_only_bearer(roster, name, number)) return NULL;
    if (json_object_get(roster->entrants_called, name))
        return FF_USAGE("several players are called '%s'; name one as the list does, such as '%s'",
                        name, roster->players[*number].name);
    return FF_USAGE("no player is called '%s'; name one as the list does", name);
}
