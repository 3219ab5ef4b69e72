/* The matches and files of games that a list's sources stand for. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

/* A saved match has no `file`, and a file no `match`, unless it is that match's games.ggf. */
typedef struct {
    char *match, *file;
    bool left_out;
} ff_rated_path;

/* A zeroed one is empty. */
typedef struct {
    ff_rated_path *items;
    size_t count;
} ff_rated_paths;

/* Adds a file or a match's folder. Of any other folder it adds, in order of name, the matches below
 * it and the files that are named as games. */
FF_CHECKED ff_error *ff_rated_paths_add(ff_rated_paths *paths, const char *source);
void ff_rated_paths_free(ff_rated_paths *paths);

/* Whether it has the extension .ggf or .pgn, perhaps before another such as .gz. */
bool ff_is_named_as_games(const char *path);
