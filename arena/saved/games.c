#include "arena/saved/games.h"
#include "arena/saved/pair.h"
#include "arena/words.h"
#include "base/memory.h"

enum { KEY_SIZE = 32 };

typedef struct {
    ff_saved_games *out;
    int64_t most_pairs, capacity;
    int adjudicate, pairing_count;
    ff_pairing pairings[FF_MAX_PAIRINGS];
} reading;

static const json_t *player_setting(const json_t *settings, int player, const char *name) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "player %d %s", player + 1, name);
    return json_object_get(settings, key);
}

static ff_error *take_settings(void *context, json_t *settings) {
    reading *self = context;
    ff_saved_games *out = self->out;
    int gauntlet = false;
    if (json_unpack(settings, "{si sb si}", "players", &out->player_count, "gauntlet", &gauntlet,
                    "adjudicate", &self->adjudicate) != 0 ||
        out->player_count < 2 || out->player_count > FF_MAX_PLAYERS)
        return FF_FAIL("its settings are damaged");
    for (int i = 0; i < out->player_count; i++) {
        const char *name = json_string_value(player_setting(settings, i, "name"));
        ff_copy_printable(out->names[i], FF_NAME_SIZE, name ? name : "");
        out->depths[i] = (int)json_integer_value(player_setting(settings, i, "depth"));
    }
    self->pairing_count = ff_list_pairings(out->player_count, gauntlet, self->pairings);
    return NULL;
}

/* The record has the number of moves that the players chose, and they end where the game was
 * adjudicated, so the opening's end is found by counting back. */
static void find_chosen_plies(ff_saved_game *saved, const ff_game_result *result, int adjudicate) {
    const ff_game *game = &saved->game;
    int empties = ff_board_empties(game->start);
    saved->end_ply = 0;
    while (saved->end_ply < game->count && empties > adjudicate)
        empties -= game->moves[saved->end_ply++] != FF_PASS;
    int64_t chosen = result->effort[FF_BLACK].moves + result->effort[FF_WHITE].moves;
    saved->first_ply = saved->end_ply;
    while (saved->first_ply > 0 && chosen > 0) chosen -= game->moves[--saved->first_ply] != FF_PASS;
}

static ff_error *make_room(reading *self) {
    if (self->out->pairs < self->capacity) return NULL;
    self->capacity = 2 * self->capacity + 1;
    ff_saved_game *games = realloc(self->out->games, 2 * (size_t)self->capacity * sizeof *games);
    if (!games) return FF_NO_MEMORY();
    self->out->games = games;
    return NULL;
}

static ff_error *take_pair(void *context, json_t *record, bool *ended) {
    reading *self = context;
    ff_saved_games *out = self->out;
    ff_saved_pair pair;
    *ended = out->pairs == self->most_pairs ||
             !ff_saved_pair_from_json(record, &pair, &(double){0}) || pair.number != out->pairs;
    if (*ended) return NULL;
    FF_TRY(make_room(self));
    const ff_pairing *pairing = &self->pairings[pair.number % self->pairing_count];
    for (int i = 0; i < 2; i++) {
        ff_ggf_game parsed;
        FF_TRY(ff_ggf_parse(pair.ggf[i], &parsed));
        ff_saved_game *saved = &out->games[2 * out->pairs + i];
        saved->game = parsed.game;
        saved->players[FF_BLACK] = i == 0 ? pairing->first : pairing->second;
        saved->players[FF_WHITE] = i == 0 ? pairing->second : pairing->first;
        find_chosen_plies(saved, &pair.result.games[i], self->adjudicate);
    }
    out->pairs++;
    return NULL;
}

ff_error *ff_saved_games_read(const char *folder, int64_t most_pairs, ff_saved_games *out) {
    *out = (ff_saved_games){0};
    FF_SCOPED reading *self = FF_OWN(calloc(1, sizeof *self));
    if (!self) return FF_NO_MEMORY();
    self->out = out;
    self->most_pairs = most_pairs;
    const ff_state_reader reader = {
        .take_settings = take_settings, .take_record = take_pair, .context = self};
    return ff_state_file_read(folder, &ff_match_state_format, &reader);
}
