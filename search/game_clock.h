/* One player's clock, in seconds: main time with an increment, then perhaps Canadian overtime. */
#pragma once
#include "search/parameters.h"
#include <stdbool.h>

enum { FF_MAX_CLOCK_SECONDS = 1000000000 };

typedef struct {
    bool running; /* otherwise there is no limit */
    double left, increment;
    double grace;     /* GGF's extension: given once, when the main time has run out */
    int moves;        /* to be made within `left`; 0 in the main time */
    double period;    /* overtime gives this long ... */
    int period_moves; /* ... for this many moves; 0 without overtime */
} ff_game_clock;

/* Seconds for one move. */
typedef struct {
    double aim;  /* what an ordinary move should take; 0 if nothing is gained by taking less */
    double most; /* more than 0 */
} ff_time_plan;

/* For a clock that is running. */
ff_time_plan ff_game_clock_plan(const ff_game_clock *clock, int empties,
                                const ff_search_parameters *parameters);
/* Accounts for a move that took `seconds`. */
void ff_game_clock_charge(ff_game_clock *clock, double seconds);
