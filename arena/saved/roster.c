#include "arena/saved/roster.h"
#include "arena/words.h"
#include "base/json/changes.h"
#include "base/memory.h"
#include <string.h>

enum { UNKNOWN = -1, KEY_SIZE = 64, SUFFIX_SIZE = 16, UNSHOWN_IDENTITY_BITS = 40 };
typedef enum { ALL_SETTINGS, ALL_BUT_FILES } comparison;

typedef struct {
    ff_roster *roster;
    const ff_match_contents *saved;
    const ff_match *match;
    ff_standings *standings;
    const ff_progress *progress;
} joining;

static bool is_hash_of_a_file(const char *key) {
    return strstr(key, "hash");
}

/* With keys such as "player 1 depth". */
static json_t *numbered_settings(const ff_entrant *player, int place, comparison what) {
    json_auto_t *identity = ff_identity_json(player->settings);
    json_t *numbered = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(identity, key, value) {
        char name[KEY_SIZE];
        snprintf(name, sizeof name, "player %d %s", place + 1, key);
        if (what == ALL_SETTINGS || !is_hash_of_a_file(key)) json_object_set(numbered, name, value);
    }
    return numbered;
}

static ff_error *refuse_changes(const ff_entrant *saved, const ff_entrant *named, int place,
                                comparison what, const char *remedy) {
    json_auto_t *before = numbered_settings(saved, place, what);
    json_auto_t *now = numbered_settings(named, place, what);
    return before && now ? ff_refuse_changed_settings(before, now, remedy) : FF_NO_MEMORY();
}

static bool differ_only_in_files(const ff_entrant *saved, const ff_entrant *named) {
    ff_error *changes = refuse_changes(saved, named, 0, ALL_BUT_FILES, "");
    const bool same = !changes;
    ff_error_free(changes);
    return same;
}

static bool has_same(const ff_entrant *a, const ff_entrant *b, const char *key) {
    return json_equal(json_object_get(a->settings, key), json_object_get(b->settings, key));
}

/* Without its files, a player can only be known by where they were. */
static bool is_same_player(const ff_entrant *saved, const ff_entrant *named, bool gone) {
    if (saved->hash && !gone) return saved->identity == named->identity;
    return has_same(saved, named, "source") && has_same(saved, named, "dir") &&
           differ_only_in_files(saved, named);
}

static bool has_gone_player(const ff_match_contents *saved, const ff_player *player) {
    ff_entrant named;
    ff_error *error = ff_entrant_from_player(player, &named);
    bool found = false;
    for (int i = 0; i < saved->player_count && !error && !found; i++)
        found = is_same_player(&saved->players[i], &named, true);
    ff_error_free(error);
    ff_entrant_free(&named);
    return found;
}

bool ff_match_keeps_gone_player(const ff_match *match, const ff_player *player) {
    if (match->sprt || ff_player_exists(player)) return false;
    ff_match_contents saved = {0};
    ff_error_free(ff_match_contents_read(match->folder, &saved));
    const bool found = has_gone_player(&saved, player);
    ff_match_contents_free(&saved);
    return found;
}

static void link_up(ff_roster *roster, int place, int number) {
    roster->places[number] = place;
    roster->numbers[place] = number;
}

/* The latest first, since a player that is gone was its last build. */
static void recognise(const joining *self, int place, bool by_name_too) {
    const ff_entrant *named = &self->standings->standings[place].player;
    for (int number = self->saved->player_count - 1; number >= 0; number--) {
        const ff_entrant *saved = &self->saved->players[number];
        if (self->roster->numbers[place] == UNKNOWN && self->roster->places[number] == UNKNOWN &&
            (!by_name_too || strcmp(saved->name, named->name) == 0) &&
            is_same_player(saved, named, self->match->players[place].gone))
            link_up(self->roster, place, number);
    }
}

/* A sequential test is of two players, in their order. */
static ff_error *require_same_players(const joining *self) {
    for (int i = 0; i < self->saved->player_count && i < self->match->player_count; i++) {
        const ff_entrant *saved = &self->saved->players[i];
        FF_TRY(refuse_changes(saved, &self->standings->standings[i].player, i,
                              saved->hash ? ALL_SETTINGS : ALL_BUT_FILES,
                              "an SPRT keeps its players, so use another folder"));
    }
    return NULL;
}

static int saved_by_name(const joining *self, const char *name) {
    for (int number = 0; number < self->saved->player_count; number++)
        if (strcmp(self->saved->players[number].name, name) == 0) return number;
    return UNKNOWN;
}

static bool is_name_taken(const joining *self, const char *name) {
    for (int place = 0; place < self->match->player_count; place++)
        if (strcmp(self->standings->standings[place].player.name, name) == 0) return true;
    return saved_by_name(self, name) != UNKNOWN;
}

static void give_own_name(const joining *self, ff_entrant *named) {
    char stem[FF_NAME_SIZE - SUFFIX_SIZE], name[FF_NAME_SIZE];
    ff_copy_printable(stem, sizeof stem, named->name);
    unsigned suffix = (unsigned)(named->identity >> UNSHOWN_IDENTITY_BITS);
    do snprintf(name, sizeof name, "%s@%06x", stem, suffix++);
    while (is_name_taken(self, name));
    memcpy(named->name, name, sizeof name);
    json_object_set_new(named->settings, "name", json_string(name));
}

static ff_error *admit(const joining *self, int place) {
    ff_entrant *named = &self->standings->standings[place].player;
    if (self->match->players[place].gone)
        return FF_FAIL("the files of %s are gone; leave it out", named->name);
    if (self->roster->count == FF_MAX_PLAYERS)
        return FF_USAGE("a saved match has at most %d players; begin another, and list both "
                        "with 'flipforge rate'",
                        FF_MAX_PLAYERS);
    link_up(self->roster, place, self->roster->count++);
    const int number = saved_by_name(self, named->name);
    if (number == UNKNOWN) return NULL;
    const ff_entrant *namesake = &self->saved->players[number];
    const bool is_replaced = self->roster->places[number] == UNKNOWN;
    if (is_replaced)
        FF_TRY(refuse_changes(namesake, named, place, ALL_BUT_FILES,
                              "repeat the first command, or add the player under another name="));
    give_own_name(self, named);
    if (is_replaced)
        ff_progress_notef(self->progress,
                          "%s has changed: its games so far keep that name, and it now plays as %s",
                          namesake->name, named->name);
    return NULL;
}

static void take_saved_settings(const joining *self, int place) {
    const ff_entrant *saved = &self->saved->players[self->roster->numbers[place]];
    ff_entrant *named = &self->standings->standings[place].player;
    if (self->match->players[place].gone)
        ff_progress_notef(self->progress, "%s is gone: it keeps its games, and plays no more",
                          saved->name);
    else if (!saved->hash)
        ff_progress_notef(self->progress,
                          "warning: the contents of player %d program were not recorded, so a "
                          "change to them would go unnoticed",
                          place + 1);
    else if (strcmp(saved->name, named->name) != 0)
        ff_progress_notef(self->progress, "%s is saved as %s", named->name, saved->name);
    /* Saved settings may lack the keys of later releases. */
    json_object_update(named->settings, saved->settings);
    memcpy(named->name, saved->name, sizeof named->name);
}

/* Without a player in common, old and new games would be on separate scales. */
static ff_error *require_a_link(const joining *self) {
    bool known = false, joins = false;
    for (int place = 0; place < self->match->player_count; place++) {
        joins |= self->roster->numbers[place] == UNKNOWN;
        known |= self->roster->numbers[place] != UNKNOWN && !self->match->players[place].gone;
    }
    if (known || !joins || !self->saved->pairs) return NULL;
    return FF_USAGE("none of these players is in the saved match as it is now, so the new games "
                    "could not be compared with the old; name one that is, or use another folder");
}

static ff_error *place_named_players(const joining *self) {
    const int count = self->match->player_count;
    for (int place = 0; place < count; place++)
        if (!self->match->players[place].gone) recognise(self, place, true);
    for (int place = 0; place < count; place++) recognise(self, place, false);
    for (int place = 0; place < count; place++)
        if (self->roster->numbers[place] != UNKNOWN) take_saved_settings(self, place);
    /* A changed setting is the more useful thing to hear of. */
    ff_error *unlinked = require_a_link(self);
    ff_error *error = NULL;
    for (int place = 0; place < count && !error; place++)
        if (self->roster->numbers[place] == UNKNOWN) error = admit(self, place);
    if (error) ff_error_free(unlinked);
    return error ? error : unlinked;
}

ff_error *ff_roster_join(ff_roster *roster, const ff_match_contents *saved, const ff_match *match,
                         ff_standings *standings, const ff_progress *progress) {
    roster->count = saved->player_count;
    for (int i = 0; i < FF_MAX_PLAYERS; i++) roster->places[i] = roster->numbers[i] = UNKNOWN;
    const joining self = {.roster = roster,
                          .saved = saved,
                          .match = match,
                          .standings = standings,
                          .progress = progress};
    if (match->sprt) FF_TRY(require_same_players(&self));
    FF_TRY(place_named_players(&self));
    for (int number = 0; number < saved->player_count; number++) {
        if (roster->places[number] != UNKNOWN) continue;
        link_up(roster, standings->player_count, number);
        ff_standings_add_absent(standings, &saved->players[number]);
    }
    return NULL;
}
