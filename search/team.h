/* Several threads on one position. Once a node's first move has failed to cut off, its owner
 * offers the other moves as a split, and idle threads join the deepest split on offer. */
#pragma once
#include "search/state.h"

struct ff_split {
    ff_split *parent; /* what its owner was working for */
    ff_split *next;   /* in the list of offers */
    void *frame;      /* the kernel's record of the node, guarded by `lock` */
    pthread_mutex_t lock;
    int depth;
    int helpers;       /* guarded by the team's lock */
    atomic_bool spent; /* no move is left to take */
    atomic_bool cut;   /* a move has cut off, so work on the others is wasted */
};

/* Calls lead(context) on this thread, while the search's other threads help. If they cannot be
 * started it works alone. */
void ff_team_run(ff_search *search, void (*lead)(void *context), void *context);
/* Searches the frame's remaining moves, with any help, and returns when all are done. */
void ff_team_share(ff_worker *worker, void *frame, int depth);

/* Whether what the worker is doing is no longer wanted. If so, its scores mean nothing. */
static inline bool ff_worker_cancelled(const ff_worker *worker) {
    for (const ff_split *split = worker->split; split; split = split->parent)
        if (atomic_load_explicit(&split->cut, memory_order_relaxed)) return true;
    return atomic_load_explicit(&worker->search->stopped, memory_order_relaxed);
}
