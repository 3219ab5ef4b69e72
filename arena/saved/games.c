#include "arena/saved/games.h"
#include "arena/saved/contents.h"
#include <stdlib.h>

typedef struct {
    ff_saved_games *out;
    int64_t most_pairs, capacity;
    ff_match_contents contents;
} reading;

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

static ff_error *take_pair(void *context, const ff_saved_pair *pair, double wall_seconds,
                           bool *enough) {
    (void)wall_seconds;
    reading *self = context;
    ff_saved_games *out = self->out;
    *enough = out->pairs == self->most_pairs;
    if (*enough || pair->early) return NULL;
    FF_TRY(make_room(self));
    for (int i = 0; i < 2; i++) {
        ff_ggf_game parsed;
        FF_TRY(ff_ggf_parse(pair->ggf[i], &parsed));
        const ff_game_result *result = &pair->result.games[i];
        ff_saved_game *saved = &out->games[2 * out->pairs + i];
        *saved = (ff_saved_game){
            .game = parsed.game,
            .players =
                {[FF_BLACK] = pair->result.players[i], [FF_WHITE] = pair->result.players[!i]},
            .margin = result->margin,
            .fault = result->fault,
            .opening = pair->result.opening,
            .seconds = result->effort[FF_BLACK].seconds + result->effort[FF_WHITE].seconds};
        find_chosen_plies(saved, result, self->contents.adjudicate);
    }
    out->pairs++;
    return NULL;
}

ff_error *ff_saved_games_read(const char *folder, int64_t most_pairs, ff_saved_games *out) {
    *out = (ff_saved_games){0};
    reading self = {.out = out, .most_pairs = most_pairs};
    self.contents = (ff_match_contents){.take_pair = take_pair, .context = &self};
    ff_error *error = ff_match_contents_read(folder, &self.contents);
    for (int i = 0; i < self.contents.player_count; i++)
        out->players[out->player_count++] = ff_entrant_copy(&self.contents.players[i]);
    ff_match_contents_free(&self.contents);
    return error;
}

void ff_saved_games_free(ff_saved_games *games) {
    for (int i = 0; i < games->player_count; i++) ff_entrant_free(&games->players[i]);
    free(games->games);
    *games = (ff_saved_games){0};
}
