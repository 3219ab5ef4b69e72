#include "arena/shared_match.h"
#include "arena/try_out.h"
#include "arena/words.h"
#include "selfplay/sharing.h"
#include <string.h>

static ff_error *share_text(char **text) {
    return ff_cluster_share_array((void **)text, *text ? strlen(*text) + 1 : 0);
}

/* Another process's pointers mean nothing here. */
static void drop_pointers(ff_player *player) {
    player->source = player->folder = player->book.path = NULL;
    player->weights = NULL;
    player->book.positions.entries = NULL;
    player->program =
        (ff_program){.init_count = player->program.init_count, .hash = player->program.hash};
}

/* On rank 0, `player` is a plain copy. */
static ff_error *share_player(ff_player *player) {
    ff_cluster_share(player, sizeof *player);
    if (ff_cluster_receives()) drop_pointers(player);
    FF_TRY(share_text(&player->source));
    FF_TRY(share_text(&player->folder));
    FF_TRY(share_text(&player->book.path));
    FF_TRY(share_text(&player->program.log_path));
    for (int i = 0; i < player->program.init_count; i++)
        FF_TRY(share_text(&player->program.init[i]));
    ff_book *book = &player->book.positions;
    FF_TRY(ff_cluster_share_array((void **)&book->entries, book->count * sizeof *book->entries));
    const ff_weights *weights = player->weights;
    ff_held_weights held = {0};
    ff_error *error = ff_share_weights(&weights, &held);
    player->weights = held.weights;
    return error;
}

ff_error *ff_shared_match_send(const ff_match *match) {
    ff_match conditions = *match;
    ff_cluster_share(&conditions, sizeof conditions);
    for (int i = 0; i < match->player_count; i++) {
        ff_player copy = match->players[i];
        FF_TRY(share_player(&copy));
    }
    return NULL;
}

static ff_error *try_out_here(ff_player *player, double timeout) {
    const uint64_t wanted = player->program.hash;
    const ff_game start = ff_game_from(FF_START, FF_BLACK);
    FF_TRY(ff_split_command(player->source, &player->program.words));
    FF_TRY(ff_player_open(player, 1));
    FF_TRY(ff_player_try_out(player, &start, timeout, NULL, NULL));
    if (player->program.hash == wanted) return NULL;
    return FF_FAIL("the program of %s is not the one that rank 0 has; put the same files on "
                   "every machine",
                   player->name);
}

ff_error *ff_shared_match_receive(ff_shared_match *shared) {
    ff_shared_match_clear(shared);
    ff_match *match = &shared->match;
    ff_cluster_share(match, sizeof *match);
    match->players = shared->players;
    match->openings = NULL;
    match->sprt = NULL;
    match->cluster = NULL;
    match->folder = NULL;
    for (int i = 0; i < match->player_count; i++) FF_TRY(share_player(&shared->players[i]));
    for (int i = 0; i < match->player_count && !shared->unfit; i++) {
        ff_player *player = &shared->players[i];
        if (player->kind != FF_PLAYER_WEIGHTS && !player->gone)
            shared->unfit = try_out_here(player, match->timeout);
    }
    return NULL;
}

ff_error *ff_shared_match_check(const ff_shared_match *shared) {
    if (!shared->unfit) return NULL;
    char text[sizeof shared->unfit->message];
    return FF_FAIL("%s", ff_error_text(shared->unfit, text, sizeof text));
}

void ff_shared_match_clear(ff_shared_match *shared) {
    for (int i = 0; i < shared->match.player_count; i++) ff_player_free(&shared->players[i]);
    shared->match.player_count = 0;
    ff_error_free(shared->unfit);
    shared->unfit = NULL;
}
