/* What `learn` does in each round, given how far it has come. Pure functions. */
#pragma once
#include "selfplay/selfplay.h"
#include "train/trainer.h"

/* How a round's work is laid out for many cores. All zero suits a few. */
typedef struct {
    bool lag;     /* its games are trained on in the next round, while that one plays */
    int replicas; /* copies of the trainer that each take a part of the games, and are merged */
    bool discard; /* its games are not stored */
} ff_round_shape;

/* A member counts only once it has a row in settings/plan.c. */
typedef struct {
    uint64_t games;
    ff_selfplay_settings play; /* the caller sets `seed` and `reversi` */
    double rate_begin, rate_end;
    /* The rest is the caller's. */
    ff_round_shape shape;
    bool restart; /* the trainer begins anew from the latest weights */
} ff_round_plan;

typedef struct {
    bool warm;               /* the run began from trained weights */
    double budget;           /* processor seconds in all; for a run by rounds, an estimate */
    int rounds_played;       /* before this round */
    uint64_t games_played;   /* likewise */
    double spent;            /* the share of the budget used before this round, 0 to 1 */
    double games_per_second; /* of processor time, training included, last round; 0 if unknown */
} ff_run_state;

/* The built-in model that is trained unless another is named. */
const char *ff_schedule_model(void);
/* What its `width` becomes under a budget in processor seconds. */
int ff_schedule_width(double budget, int width);
ff_round_plan ff_schedule_round(const ff_run_state *state);
/* Whether the time of one plan's games foretells that of the other's. */
bool ff_plans_play_as_fast(const ff_round_plan *a, const ff_round_plan *b);
