#include "datasets/openings.h"
#include "base/destination.h"
#include "base/random.h"
#include "core/notation.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024 };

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
        const size_t capacity = 2 * openings->capacity + FIRST_CAPACITY;
        ff_game *games = realloc(openings->games, capacity * sizeof *games);
        if (!games) return FF_NO_MEMORY();
        openings->games = games;
        openings->capacity = capacity;
    }
    openings->games[openings->count++] = *game;
    return NULL;
}

static void print_opening(const ff_game *game, FILE *stream) {
    char board[FF_BOARD_TEXT], moves[FF_TRANSCRIPT_TEXT];
    const bool usual_start =
        ff_board_equal(game->start, FF_START) || ff_board_equal(game->start, FF_REVERSI_START);
    if (!game->count || game->start_colour != FF_BLACK || !usual_start)
        fprintf(stream, "%s;", ff_board_format(game->start, game->start_colour, board));
    /* Any other pass is implied by the move after it. */
    const bool ends_in_pass = game->count && game->moves[game->count - 1] == FF_PASS;
    fprintf(stream, "%s%s\n", ff_game_format(game, moves), ends_in_pass ? "pass" : "");
}

void ff_openings_print(const ff_openings *openings, FILE *stream) {
    for (size_t i = 0; i < openings->count; i++) print_opening(&openings->games[i], stream);
}

ff_error *ff_openings_save(const ff_openings *openings, const char *path) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    ff_openings_print(openings, file.stream);
    return ff_export_commit(&file);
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
