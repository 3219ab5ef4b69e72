/* A player as one thread uses it: its own search, or its own copy of an outside program. */
#pragma once
#include "arena/drivers/process.h"
#include "search/search.h"

typedef struct {
    const ff_player *player;
    const atomic_bool *stop; /* may be NULL */
    double timeout;          /* for an answer that no clock or movetime limits */
    ff_search *search;       /* for weights */
    ff_process *process;     /* for an outside program, as is all below */
    int told;                /* plies of this game that the program knows */
    unsigned pings;          /* NBoard */
    bool has_set_game, has_time_settings, has_time_left; /* GTP */
    double clock_surplus[2]; /* NBoard: the program's idea of each clock, less the real one */
} ff_seat;

/* One request for a move, and its answer. The mover has a legal move. */
typedef struct {
    double left;    /* seconds on the mover's clock */
    double allowed; /* seconds after which an outside program is given up */
    int move;       /* a square or FF_PASS, not yet checked */
    float score;    /* in discs, or NAN */
    int64_t nodes;
    double seconds;
} ff_turn;

/* How one kind of player is driven. */
typedef struct {
    ff_fault (*greet)(ff_seat *seat); /* once after each start of a program */
    ff_fault (*begin)(ff_seat *seat, const ff_played_game *record);
    ff_fault (*choose)(ff_seat *seat, const ff_played_game *record, ff_turn *turn);
} ff_driver;

extern const ff_driver ff_nboard_driver, ff_gtp_driver;

/* Starts no program yet. Close the seat even if this fails. */
FF_CHECKED ff_error *ff_seat_open(ff_seat *seat, const ff_player *player, double timeout,
                                  const atomic_bool *stop);
void ff_seat_close(ff_seat *seat);
/* Starts the program if it is not running, and forgets the game before. */
ff_fault ff_seat_begin(ff_seat *seat, const ff_played_game *record);
ff_fault ff_seat_choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn);

/* For drivers: takes the first word of `answer` as the move. */
ff_fault ff_seat_read_move(ff_seat *seat, const char *answer, ff_turn *turn);
