/* Another program as a source of moves and scores, to learn from or to measure. The arena, which
 * speaks the protocols, makes these (arena/outside.h). */
#pragma once
#include "core/game.h"

typedef struct {
    int move;    /* a square; FF_PASS if forced; FF_NO_MOVE at the end */
    float score; /* in discs for the mover; NAN if the engine gave none, or only a bound */
    uint64_t nodes;
    double seconds;
} ff_advice;

typedef struct {
    const char *name;
    uint64_t hash; /* of its program and settings; it stands where a hash of weights would */
    int depth;     /* that it was asked for, or 0 */
    bool gives_scores;
    /* The mover has a legal move. Each `thread` has a copy of the program to itself. */
    ff_error *(*advise)(void *context, int thread, const ff_game *game, ff_advice *out);
    void *context;
} ff_outside_engine;

/* The engine's advice at the end of `game`, whatever the position. */
FF_CHECKED ff_error *ff_outside_advise(const ff_outside_engine *engine, int thread,
                                       const ff_game *game, ff_advice *out);
/* The same, and it is an error if there is no score. */
FF_CHECKED ff_error *ff_outside_advise_scored(const ff_outside_engine *engine, int thread,
                                              const ff_game *game, ff_advice *out);
/* The score of a lone board, in units of FF_DISC. `engine` is an ff_outside_engine. */
FF_CHECKED ff_error *ff_outside_score(const void *engine, int thread, ff_board board, int *score);
/* Refuses an engine that gives no scores. */
FF_CHECKED ff_error *ff_outside_require_scores(const ff_outside_engine *engine);
/* In units of FF_DISC; 0 if there is none. */
int ff_advice_score(const ff_advice *advice);
