/* What the parts of the search share. Private to search/. */
#pragma once
#include "search/arithmetic.h"
#include "search/outlook.h"
#include "search/search.h"
#include "search/table.h"
#include <pthread.h>
#include <stdlib.h>

enum {
    FF_SCORE_STEP = 2 * FF_DISC, /* final scores are even */
    FF_MAX_MOVES = 64,
    FF_SMALL_SOLVE = 14, /* the most empties for kernel/solver.h */
    FF_SOLVED_BITS = 14,
    FF_SCORED_BITS = 17
};

typedef struct {
    int length;
    uint8_t moves[FF_MAX_PLIES];
} ff_line;

/* What is asked of a position: its score if that lies between alpha and beta, or else a bound. */
typedef struct {
    int depth; /* at most the empties, which means to the end */
    int confidence;
    int alpha, beta;
} ff_query;

/* Bounds in discs on a position with few empties. */
typedef struct {
    ff_board board;
    uint32_t epoch;
    int8_t lower, upper;
    uint8_t move;
} ff_solved;

typedef struct ff_split ff_split;

/* One thread's own state. */
typedef struct {
    _Alignas(64) ff_search *search;
    const ff_weights *weights;
    const ff_readout *readout;       /* the search's, or NULL if the weights tell no volatility */
    ff_split *split;                 /* the innermost that it works for, or NULL */
    uint64_t nodes, next_poll;       /* since it last reported them */
    uint32_t epoch;                  /* counts clearings; older cache entries are void */
    ff_search_parameters parameters; /* the search's, kept at hand */
    int16_t history[2][FF_SQUARES];  /* how well a square has done, by parity of the empties */

    ff_solved solved[1 << FF_SOLVED_BITS];
    uint64_t scored[1 << FF_SCORED_BITS]; /* static scores: see kernel/leaves.h */
} ff_worker;

/* The splits on offer to idle threads (search/team.h). */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    ff_split *offers;
    bool active, dismissed;
} ff_team;

/* The entry points of search.kernel.c. */
typedef const struct {
    /* Searches `moves`, of which there is at least one, `first` first. `line` is set whenever a
     * move beats alpha, even if the search is then stopped. */
    int (*root)(ff_worker *worker, ff_board board, uint64_t moves, int first, ff_query query,
                ff_line *line);
    /* The result in discs of a position with few empties and a legal move. */
    int (*solve)(ff_worker *worker, ff_board board, int *move);
    /* Searches moves of the split until none is left. */
    void (*help)(ff_worker *worker, ff_split *split);
} ff_search_kernel;

struct ff_search {
    /* The volatility is the readout plus the offset of the ply. */
    ff_readout readout;
    int reading_offsets[FF_PLIES];
    const ff_weights *weights;
    ff_search_parameters parameters;
    ff_error_model errors;
    ff_outlooks outlooks;
    bool has_outlooks; /* for these errors and parameters; they are made when first needed */
    ff_table table;
    int threads;
    ff_worker *workers;
    /* Of the search in progress. */
    ff_search_kernel *kernel;
    int endgame_margins[FF_SELECTIVE_SOLVES];
    const ff_search_limits *limits; /* NULL while it must not stop */
    double began;
    atomic_bool stopped;
    _Alignas(64) atomic_uint_fast64_t nodes;
    ff_team team;
};

/* Reports the worker's nodes, and sets `stopped` if a limit is reached. */
void ff_worker_poll(ff_worker *worker);

/* The greatest final score that is at most `score`. */
static inline int ff_final_floor(int score) {
    return score & -FF_SCORE_STEP;
}

static inline int ff_nearest_final(int score) {
    return ff_final_floor(score + FF_SCORE_STEP / 2);
}
