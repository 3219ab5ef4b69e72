/* One limit of time and nodes for a series of searches. */
#pragma once
#include "search/search.h"

typedef struct {
    const ff_search_limits *limits; /* of the whole series */
    double began;                   /* by ff_now */
    uint64_t nodes;                 /* so far; the caller adds to them */
} ff_allowance;

/* Gives `step` the time and nodes that are left, and the signal to stop. False if nothing is. */
bool ff_allowance_share(const ff_allowance *allowance, ff_search_limits *step);
