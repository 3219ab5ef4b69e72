/* Searching a position. Scores are for the mover, in units of FF_DISC. A depth counts discs
 * placed: a pass costs none. With one thread and no time limit, the result depends only on the
 * weights, the limits and the searches made since the last ff_search_clear. */
#pragma once
#include "core/game.h"
#include "eval/weights.h"
#include "search/parameters.h"
#include <stdatomic.h>

typedef struct ff_search ff_search; /* one caller at a time */

typedef struct {
    int move; /* a square; FF_PASS if forced; FF_NO_MOVE at the end or at depth 0 */
    int score;
    int depth;      /* the deepest finished; the empties, if the search went to the end */
    bool exact;     /* `score` is the result of perfect play */
    uint64_t nodes; /* positions visited, and evaluations made for pruning or ordering */
    double seconds;
    int line_length;
    uint8_t line[FF_MAX_PLIES]; /* the best line, with its passes */
} ff_search_result;

typedef struct {
    int depth;          /* 0 is the static score (after a forced pass; the result at the end) */
    int exact_empties;  /* solve exactly, whatever the depth, with this many empties or fewer */
    uint64_t nodes;     /* 0: no limit. Under any limit there is a legal move to play */
    double seconds;     /* 0: no limit */
    double aim_seconds; /* if not 0, no iteration begins much after this: sooner on an easy move */
    /* Prune with ProbCut; without it the score is that of plain minimax. A
     * selective search that would stop near the end goes all the way, more boldly. It grows surer
     * with the depth, and with six plies to spare it is exact. */
    bool selective;
    uint64_t excluded;       /* root moves to leave out; at least one must remain */
    const atomic_bool *stop; /* may be NULL */
    void (*on_iteration)(void *context, const ff_search_result *result); /* may be NULL */
    void *context;
} ff_search_limits;

enum { FF_MAX_DEPTH = 64 };

static inline double ff_discs(int score) {
    return (double)score / FF_DISC;
}

/* `weights` must outlive the search, which must be cleared if they change; NULL scores 0
 * everywhere. The hash table has 2^hash_bits entries. `threads` work on one position. */
FF_CHECKED ff_error *ff_search_new(const ff_weights *weights, int hash_bits, int threads,
                                   ff_search **out);
void ff_search_free(ff_search *search);
/* A new search has the default parameters. */
void ff_search_set_parameters(ff_search *search, const ff_search_parameters *parameters);
const ff_search_parameters *ff_search_parameters_of(const ff_search *search);
/* Forgets all earlier searches, in constant time. */
void ff_search_clear(ff_search *search);
ff_search_result ff_search_run(ff_search *search, ff_board board, const ff_search_limits *limits);
/* The exact result in discs, and a best move, at the least overhead: for many small solves. */
int ff_search_solve(ff_search *search, ff_board board, int *move);
