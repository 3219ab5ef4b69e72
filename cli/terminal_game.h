/* A game between a person and the computer, on standard input and output. */
#pragma once
#include "base/destination.h"
#include "engine/player.h"

enum { FF_MAX_LEVEL = 20 };

typedef struct {
    ff_game game; /* so far */
    ff_colour person;
    int level;
    const char *save_path;  /* written after every change; may be NULL */
    ff_overwrite overwrite; /* for a file that is named during the game */
} ff_terminal_game_settings;

/* Returns when the person quits or the input ends. It sets the player's level and time. */
FF_CHECKED ff_error *ff_terminal_game_run(ff_engine_player *player,
                                          const ff_terminal_game_settings *settings);
