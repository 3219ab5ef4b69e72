/* What `learn` does in each round, given how far it has come. Pure functions. */
#pragma once
#include "selfplay/selfplay.h"
#include "train/trainer.h"

typedef struct {
    uint64_t games;
    ff_selfplay_settings play; /* the caller sets `seed` and `reversi` */
    int window;                /* how many earlier rounds are replayed from */
    double replay;             /* earlier positions to train on for each new one */
    double rate_begin, rate_end;
} ff_round_plan;

typedef struct {
    bool warm;               /* the run began from trained weights */
    double budget;           /* processor seconds in all; for a run by rounds, an estimate */
    uint64_t games_played;   /* before this round */
    double spent;            /* the share of the budget used before this round, 0 to 1 */
    double games_per_second; /* of processor time, training included, last round; 0 if unknown */
} ff_run_state;

/* The built-in model that a budget in processor seconds is best spent on. */
const char *ff_schedule_model(double budget);
ff_round_plan ff_schedule_round(const ff_run_state *state);
