#include "arena/openings.h"
#include "arena/builtin_openings.h"
#include "base/random.h"
#include <stdlib.h>
#include <string.h>

ff_error *ff_start_parse(const char *name, bool *reversi) {
    *reversi = strcmp(name, "reversi") == 0;
    if (*reversi || strcmp(name, "othello") == 0) return NULL;
    return FF_USAGE("--start must be othello or reversi, not '%s'", name);
}

ff_error *ff_openings_add(ff_openings *openings, const ff_game *game) {
    if (ff_board_is_over(game->board)) return FF_FAIL("the game is already over");
    bool added = false;
    const uint64_t hash = ff_board_hash(ff_board_canonical(game->board));
    FF_TRY(ff_hash_set_add(&openings->positions, hash, &added));
    openings->duplicates += !added;
    if (!added) return NULL;
    if (openings->count == FF_MAX_OPENINGS)
        return FF_FAIL("there are more than %d openings; use a shorter list", FF_MAX_OPENINGS);
    if (openings->count == openings->capacity) {
        const size_t capacity = 2 * openings->capacity + 1024;
        ff_game *games = realloc(openings->games, capacity * sizeof *games);
        if (!games) return FF_NO_MEMORY();
        openings->games = games;
        openings->capacity = capacity;
    }
    openings->games[openings->count++] = *game;
    return NULL;
}

ff_error *ff_openings_add_builtin(ff_openings *openings, bool reversi) {
    for (size_t i = 0; i < ff_builtin_opening_count(reversi); i++) {
        const ff_game game = ff_builtin_opening(reversi, i);
        FF_TRY(ff_openings_add(openings, &game));
    }
    return NULL;
}

void ff_openings_shuffle(ff_openings *openings, uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    for (size_t left = openings->count; left > 1; left--) {
        ff_game *drawn = &openings->games[ff_random_below(&random, left)];
        const ff_game last = openings->games[left - 1];
        openings->games[left - 1] = *drawn;
        *drawn = last;
    }
}

uint64_t ff_openings_hash(const ff_openings *openings) {
    uint64_t hash = 0;
    for (size_t i = 0; i < openings->count; i++)
        hash = ff_mix(hash + ff_board_hash(openings->games[i].board) + openings->games[i].colour);
    return hash;
}

void ff_openings_free(ff_openings *openings) {
    free(openings->games);
    ff_hash_set_free(&openings->positions);
    *openings = (ff_openings){0};
}
