#include "measure/bench_work.h"
#include "core/perft.h"
#include "measure/signature.h"
#include "selfplay/selfplay.h"
#include <stdlib.h>

enum {
    PERFT_DEPTH = 10,
    EVALUATED_MOST_EMPTIES = 55,
    EVALUATED_EMPTIES_RANGE = 45,
    SEARCH_DEPTH = 8,
    SEARCHED_LEAST_EMPTIES = 30,
    SEARCHED_EMPTIES_RANGE = 20,
    SOLVED_EMPTIES = 18
};
#define TRAINING_RATE 0.1

ff_error *ff_bench_new(const ff_weights *weights, uint64_t games, ff_bench **out) {
    ff_bench *bench = calloc(1, sizeof *bench);
    *out = bench;
    if (!bench) return FF_NO_MEMORY();
    bench->weights = weights;
    bench->games = games;
    for (int i = 0; i < FF_BENCH_BOARDS; i++) {
        const int empties = EVALUATED_MOST_EMPTIES - EVALUATED_EMPTIES_RANGE * i / FF_BENCH_BOARDS;
        bench->boards[i] = ff_bench_board(i, empties);
    }
    return ff_search_new(weights, FF_BENCH_HASH_BITS, 1, &bench->search);
}

void ff_bench_free(ff_bench *bench) {
    if (!bench) return;
    if (bench->search) ff_search_free(bench->search);
    if (bench->trainer) ff_trainer_free(bench->trainer);
    free(bench->positions.rows);
    free(bench);
}

ff_error *ff_bench_perft(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)bench;
    (void)piece;
    uint64_t leaves = 0;
    FF_TRY(ff_perft(FF_START, PERFT_DEPTH, threads, NULL, &leaves));
    *done += (double)leaves;
    return NULL;
}

ff_error *ff_bench_evaluate(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads;
    (void)piece;
    for (int i = 0; i < FF_BENCH_BOARDS; i++) ff_evaluate(bench->weights, bench->boards[i]);
    *done += FF_BENCH_BOARDS;
    return NULL;
}

ff_error *ff_bench_search(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads;
    const int empties = SEARCHED_LEAST_EMPTIES + (int)(piece % SEARCHED_EMPTIES_RANGE);
    const ff_search_limits limits = {.depth = SEARCH_DEPTH};
    *done += (double)ff_bench_search_nodes(bench->search, ff_bench_board(piece, empties), limits);
    return NULL;
}

ff_error *ff_bench_solve(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads;
    *done += (double)ff_bench_solve_nodes(bench->search, ff_bench_board(piece, SOLVED_EMPTIES));
    return NULL;
}

static ff_error *play(const ff_bench *bench, int threads, uint64_t piece, ff_positions *out) {
    const ff_selfplay_settings settings = ff_selfplay_defaults();
    const uint64_t games = bench->games * (uint64_t)threads;
    return ff_selfplay(bench->weights, &settings, piece * games, games, threads, NULL, out);
}

ff_error *ff_bench_selfplay(ff_bench *bench, int threads, uint64_t piece, double *done) {
    ff_positions positions = {0};
    ff_error *error = play(bench, threads, piece, &positions);
    free(positions.rows);
    *done += (double)bench->games * threads;
    return error;
}

ff_error *ff_bench_train(ff_bench *bench, int threads, uint64_t piece, double *done) {
    if (!bench->trainer) {
        FF_TRY(play(bench, 1, 0, &bench->positions));
        FF_TRY(ff_trainer_from(bench->weights, &bench->trainer));
    }
    const ff_pass pass = {
        .rate_begin = TRAINING_RATE, .rate_end = TRAINING_RATE, .seed = piece, .threads = threads};
    double rmse = 0;
    *done += (double)bench->positions.count;
    return ff_trainer_pass(bench->trainer, bench->positions.rows, bench->positions.count, &pass,
                           &rmse);
}
