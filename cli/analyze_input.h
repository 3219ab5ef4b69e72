/* The positions and games that `analyze`, `solve` and `play` are given. */
#pragma once
#include "core/game.h"

/* Calls `visit` on each, in order. A path of NULL or "-" is standard input. Having none is an
 * error. */
FF_CHECKED ff_error *ff_each_game(const char *path,
                                  ff_error *(*visit)(void *context, const ff_game *game),
                                  void *context);
