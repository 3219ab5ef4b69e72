/* The saved game of `play`: one line of moves, after the start position if that is unusual. */
#pragma once
#include "core/game.h"

/* Replaces the file, atomically. */
FF_CHECKED ff_error *ff_saved_game_write(const char *path, const ff_game *game);
/* False unless the file is just what ff_saved_game_write makes, so that saving again can lose
 * nothing else. */
bool ff_saved_game_read(const char *path, ff_game *game);
