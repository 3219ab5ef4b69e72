/* A player that speaks NBoard and GTP. */
#pragma once
#include "search/player.h"
#include <stdio.h>

typedef enum {
    FF_ENGINE_EITHER, /* the first command that one of them knows decides */
    FF_ENGINE_NBOARD,
    FF_ENGINE_GTP
} ff_engine_protocol;

enum { FF_EXACT_BY_LEVEL = -1 };

typedef struct {
    ff_engine_protocol protocol;
    /* The depth is a level (engine/level.h), and holds until NBoard sets another; 0 is as deep as
     * the other limits allow, or 12 without any. `exact_empties` may be FF_EXACT_BY_LEVEL, and
     * `selective` prunes at every level. The clock is the controller's. */
    ff_search_player_settings player;
} ff_engine_settings;

/* Answers commands until `quit` or the end of the input. A bad command gets a complaint on
 * `output` and changes nothing. Another thread reads `input`, so that `ping` can stop a search. */
FF_CHECKED ff_error *ff_engine_run(const ff_weights *weights, const ff_engine_settings *settings,
                                   FILE *input, FILE *output);
