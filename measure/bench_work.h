/* The fixed pieces of work that measure/bench.c times. */
#pragma once
#include "datasets/position.h"
#include "search/search.h"
#include "train/trainer.h"

enum { FF_BENCH_BOARDS = 4096 };

typedef struct {
    const ff_weights *weights;
    uint64_t games; /* of self-play, for each thread */
    ff_search *search;
    ff_trainer *trainer;    /* made when first needed, as are ... */
    ff_positions positions; /* ... the positions that it is trained on */
    ff_board boards[FF_BENCH_BOARDS];
} ff_bench;

/* Free it even if this fails. */
FF_CHECKED ff_error *ff_bench_new(const ff_weights *weights, uint64_t games, ff_bench **out);
void ff_bench_free(ff_bench *bench);

/* Does piece number `piece` of some kind of work, and adds its size to `done`. */
typedef ff_error *ff_bench_work(ff_bench *bench, int threads, uint64_t piece, double *done);
FF_CHECKED ff_bench_work ff_bench_perft, ff_bench_evaluate, ff_bench_search, ff_bench_solve,
    ff_bench_selfplay, ff_bench_train;
