/* What a player may spend on its moves. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Zero means no limit of that kind, and all the others hold at once. Times are in seconds. */
typedef struct {
    int depth;
    uint64_t nodes;          /* for each move */
    double movetime;         /* for each move */
    double clock, increment; /* for the game, and what each move adds */
} ff_budget;

static inline bool ff_budget_is_timed(const ff_budget *budget) {
    return budget->movetime > 0 || budget->clock > 0;
}

static inline bool ff_budget_is_set(const ff_budget *budget) {
    return budget->depth || budget->nodes || ff_budget_is_timed(budget);
}
