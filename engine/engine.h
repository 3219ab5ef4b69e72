/* A player that speaks NBoard and GTP. */
#pragma once
#include "search/search.h"
#include <stdio.h>

typedef enum {
    FF_ENGINE_EITHER, /* the first command that one of them knows decides */
    FF_ENGINE_NBOARD,
    FF_ENGINE_GTP
} ff_engine_protocol;

typedef struct {
    ff_engine_protocol protocol;
    int depth;         /* until NBoard sets another; 0: as deep as time allows, or 12 untimed */
    int exact_empties; /* negative: follows the depth */
    double seconds;    /* the most for one move; 0: no limit */
    uint64_t nodes;    /* the most for one search; 0: no limit */
    bool selective;    /* ProbCut at every depth, and not only beyond 10 */
} ff_engine_settings;

/* Answers commands until `quit` or the end of the input. A bad command gets a complaint on
 * `output` and changes nothing. Another thread reads `input`, so that `ping` can stop a search. */
FF_CHECKED ff_error *ff_engine_run(ff_search *search, const ff_engine_settings *settings,
                                   FILE *input, FILE *output);
