/* A node count that is equal on every machine, and changes only if the search or evaluation do. */
#pragma once
#include "search/search.h"

enum { FF_BENCH_HASH_BITS = 18 };

FF_CHECKED ff_error *ff_bench_signature(uint64_t *nodes);

/* What the signature is made of, and the timed work uses too. */

/* Seeded noise in the shape of an evaluator. */
FF_CHECKED ff_error *ff_bench_weights(bool network, ff_weights **out);
/* A position after seeded random moves, in which the mover has a move. */
ff_board ff_bench_board(uint64_t number, int empties);
/* The nodes of a search, or of an exact solve, that starts with an empty table. */
uint64_t ff_bench_search_nodes(ff_search *search, ff_board board, ff_search_limits limits);
uint64_t ff_bench_solve_nodes(ff_search *search, ff_board board);
