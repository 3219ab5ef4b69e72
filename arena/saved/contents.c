#include "arena/saved/contents.h"
#include <string.h>

enum { PREFIX_SIZE = 32 };

json_t *ff_saved_player_to_json(const ff_entrant *player) {
    return json_pack("{sO}", "player", player->settings);
}

/* Takes over `settings`. */
static ff_error *add_player(ff_match_contents *contents, json_t *settings) {
    if (contents->player_count < FF_MAX_PLAYERS)
        return ff_entrant_from_settings(settings, &contents->players[contents->player_count++]);
    json_decref(settings);
    return FF_FAIL("it has over %d players", FF_MAX_PLAYERS);
}

/* The migration of version 1, where the keys of a player are "player 1 name" and so on. */
static json_t *listed_player(json_t *settings, int index) {
    char prefix[PREFIX_SIZE];
    const size_t length = (size_t)snprintf(prefix, sizeof prefix, "player %d ", index + 1);
    json_t *player = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, key, value) {
        if (strncmp(key, prefix, length) != 0) continue;
        if (strcmp(key + length, "program") == 0)
            json_object_set(player, "program_hash", json_object_get(value, "contents"));
        else
            json_object_set(player, key + length, value);
    }
    return player;
}

/* There, each opening is played by the pairings 0-1, 0-2, ..., 1-2, ... in turn. */
static bool place_by_schedule(const ff_match_contents *contents, ff_saved_pair *pair) {
    const int count = contents->listed_players;
    if (count < 2) return false;
    const int pairings = contents->gauntlet ? count - 1 : count * (count - 1) / 2;
    int first = 0, skipped = (int)(pair->number % pairings);
    for (; skipped >= count - 1 - first; first++) skipped -= count - 1 - first;
    pair->result.players[0] = first;
    pair->result.players[1] = first + 1 + skipped;
    pair->result.opening = pair->number / pairings;
    return true;
}

static ff_error *take_settings(void *context, json_t *settings) {
    ff_match_contents *contents = context;
    int gauntlet = false;
    if (json_unpack(settings, "{si s?i s?b}", "adjudicate", &contents->adjudicate, "players",
                    &contents->listed_players, "gauntlet", &gauntlet) != 0)
        return FF_FAIL("its settings are damaged");
    contents->gauntlet = gauntlet;
    for (int i = 0; i < contents->listed_players; i++)
        FF_TRY(add_player(contents, listed_player(settings, i)));
    return NULL;
}

static bool read_pair(const ff_match_contents *contents, json_t *record, ff_saved_pair *pair,
                      double *wall_seconds) {
    if (!ff_saved_pair_from_json(record, pair, wall_seconds)) return false;
    if (pair->number != contents->pairs) return false;
    if (pair->result.opening == FF_UNPLACED && !place_by_schedule(contents, pair)) return false;
    const int *players = pair->result.players;
    return players[0] < contents->player_count && players[1] < contents->player_count;
}

static ff_error *take_record(void *context, json_t *record, bool *ended) {
    ff_match_contents *contents = context;
    json_t *player = json_object_get(record, "player");
    if (player) return add_player(contents, json_incref(player));
    ff_saved_pair pair;
    double wall_seconds = 0;
    *ended = !read_pair(contents, record, &pair, &wall_seconds);
    if (*ended) return NULL;
    contents->pairs += !pair.early;
    if (!contents->take_pair) return NULL;
    return contents->take_pair(contents->context, &pair, wall_seconds, ended);
}

ff_state_reader ff_match_contents_reader(ff_match_contents *contents) {
    return (ff_state_reader){
        .take_settings = take_settings, .take_record = take_record, .context = contents};
}

ff_error *ff_match_contents_read(const char *folder, ff_match_contents *contents) {
    const ff_state_reader reader = ff_match_contents_reader(contents);
    return ff_state_file_read(folder, &ff_match_state_format, &reader);
}

void ff_match_contents_free(ff_match_contents *contents) {
    for (int i = 0; i < contents->player_count; i++) ff_entrant_free(&contents->players[i]);
    contents->player_count = 0;
}
