/* A player as one thread uses it: its own search, or its own copy of an outside program. */
#pragma once
#include "arena/drivers/process.h"
#include "arena/record.h"
#include "base/progress.h"
#include "search/player.h"

#define FF_DEFAULT_TIMEOUT 60.0 /* seconds */

typedef struct {
    unsigned pings;
    bool ignores_clock; /* by its name, the engine is known to */
    bool is_ntest;
    bool ends_hints;         /* it marks the end of a hint, as Ntest does */
    double clock_surplus[2]; /* by colour: the program's idea of the clock, less the real one */
} ff_nboard_state;

typedef struct {
    bool has_name, has_set_game, has_time_settings, has_time_left;
    bool is_edax;
} ff_gtp_state;

typedef struct {
    const ff_player *player;
    const atomic_bool *stop;     /* may be NULL */
    double timeout;              /* seconds for an answer that no clock or movetime limits */
    double time_margin;          /* seconds that a time limit may be overrun; NAN: the usual */
    bool wants_labels;           /* its scores are worth a second question */
    const ff_progress *warnings; /* gets doubts about an engine's options; may be NULL */
    const char *unmet_limit;     /* how the engine will not keep to its limits, or NULL */
    ff_search_player searcher;   /* for weights */
    ff_process *process;         /* for an outside program, as is all below */
    bool configured;             /* it has the player's init commands and options */
    int told;                    /* plies of this game that it knows */
    ff_nboard_state nboard;
    ff_gtp_state gtp;
} ff_seat;

enum { FF_BAD_SCORE_SIZE = 24 };

/* One request for a move, and its answer. The mover has a legal move. */
typedef struct {
    double left;                       /* seconds on the mover's clock */
    double allowed;                    /* seconds after which an outside program is given up */
    ff_random *random;                 /* varies the moves from a book; may be NULL */
    int move;                          /* a square or FF_PASS */
    float score;                       /* in discs; NAN if there is none, or only a bound */
    bool gives_scores;                 /* the engine does, if perhaps not this time */
    char bad_score[FF_BAD_SCORE_SIZE]; /* what stood for the score, if it is no number of discs */
    int64_t nodes;
    double seconds;
} ff_turn;

/* Starts no program yet. Close the seat even if this fails. */
FF_CHECKED ff_error *ff_seat_open(ff_seat *seat, const ff_player *player, double timeout,
                                  const atomic_bool *stop);
/* Takes a seat that is all zero too. */
void ff_seat_close(ff_seat *seat);
/* Call this between games when the values of the player's options have changed. */
void ff_seat_reload_options(ff_seat *seat);
/* Starts the program if it is not running, and forgets the game before. */
ff_fault ff_seat_begin(ff_seat *seat, const ff_played_game *record);
/* The seconds that a move may take before it forfeits, with `left` on the clock. */
double ff_seat_time_allowed(const ff_seat *seat, double left);
/* Without a fault, the move is legal. A fault is explained by the process's `detail`. */
ff_fault ff_seat_choose(ff_seat *seat, const ff_played_game *record, ff_turn *turn);

/* How one protocol is spoken. */
typedef struct {
    ff_fault (*greet)(ff_seat *seat); /* once after each start of a program */
    /* Sends a line of the user's, and fails if the engine refuses it. */
    ff_fault (*command)(ff_seat *seat, const char *line);
    const char *set_option; /* the word that goes before an option's name and value */
    ff_fault (*begin)(ff_seat *seat, const ff_played_game *record);
    ff_fault (*choose)(ff_seat *seat, const ff_played_game *record, ff_turn *turn);
} ff_driver;

extern const ff_driver ff_nboard_driver, ff_gtp_driver;

/* For drivers: takes the first word of `answer` as the move. */
ff_fault ff_seat_read_move(ff_seat *seat, const char *answer, ff_turn *turn);
