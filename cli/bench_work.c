#include "cli/bench_work.h"
#include "base/random.h"
#include "core/perft.h"
#include "exchange/model_file.h"
#include "selfplay/selfplay.h"
#include <stdlib.h>

enum { SEED = 1, HASH_BITS = 18, SIGNATURE_POSITIONS = 6 };

/* A position after seeded random moves, in which the mover has a move. */
static ff_board sample_board(uint64_t number, int empties) {
    ff_random random = ff_random_stream(SEED, number);
    ff_board board = FF_START;
    for (uint64_t moves = 0; !(moves = ff_board_moves(board)) || ff_board_empties(board) > empties;)
        board = moves ? ff_board_play(board, ff_random_bit(&random, moves)) : FF_START;
    return board;
}

static ff_search_result search_afresh(ff_search *search, ff_board board, ff_search_limits limits) {
    ff_search_clear(search);
    return ff_search_run(search, board, &limits);
}

ff_error *ff_bench_new(const ff_weights *weights, uint64_t games, ff_bench **out) {
    ff_bench *bench = *out = calloc(1, sizeof *bench);
    if (!bench) return FF_NO_MEMORY();
    bench->weights = weights;
    bench->games = games;
    for (int i = 0; i < FF_BENCH_BOARDS; i++)
        bench->boards[i] = sample_board(i, 55 - 45 * i / FF_BENCH_BOARDS);
    return ff_search_new(weights, HASH_BITS, 1, &bench->search);
}

void ff_bench_free(ff_bench *bench) {
    if (!bench) return;
    if (bench->search) ff_search_free(bench->search);
    if (bench->trainer) ff_trainer_free(bench->trainer);
    free(bench->positions.rows);
    free(bench);
}

ff_error *ff_bench_perft(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)bench, (void)piece;
    uint64_t leaves = 0;
    FF_TRY(ff_perft(FF_START, 10, threads, NULL, &leaves));
    *done += (double)leaves;
    return NULL;
}

ff_error *ff_bench_evaluate(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads, (void)piece;
    for (int i = 0; i < FF_BENCH_BOARDS; i++) ff_evaluate(bench->weights, bench->boards[i]);
    *done += FF_BENCH_BOARDS;
    return NULL;
}

ff_error *ff_bench_search(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads;
    const ff_board board = sample_board(piece, 30 + (int)(piece % 20));
    *done += (double)search_afresh(bench->search, board, (ff_search_limits){.depth = 8}).nodes;
    return NULL;
}

ff_error *ff_bench_solve(ff_bench *bench, int threads, uint64_t piece, double *done) {
    (void)threads;
    const ff_search_limits limits = {.depth = FF_MAX_DEPTH, .exact_empties = 64};
    *done += (double)search_afresh(bench->search, sample_board(piece, 18), limits).nodes;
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
    const ff_pass pass = {.rate_begin = 0.1, .rate_end = 0.1, .seed = piece, .threads = threads};
    double rmse = 0;
    *done += (double)bench->positions.count;
    return ff_trainer_pass(bench->trainer, bench->positions.rows, bench->positions.count, &pass,
                           &rmse);
}

static int16_t noise(ff_random *random, int size) {
    return (int16_t)((int)ff_random_below(random, 2 * (uint64_t)size + 1) - size);
}

static int16_t *words_named(const ff_weights *weights, const char *name) {
    return ff_tensors_find(&weights->tensors, name)->data;
}

static void fill_network(ff_weights *weights, ff_random *random) {
    const ff_layers *layers = &weights->model.layers;
    const ff_tensor *vectors = ff_tensors_find(&weights->tensors, "vectors");
    for (size_t i = 0; i < ff_tensor_count(vectors); i++)
        ((int8_t *)vectors->data)[i] = (int8_t)noise(random, 32);
    const int units = layers->units[0];
    const int all_units = ff_head_count(layers->head_plies) * units;
    int16_t *direct = words_named(weights, "direct");
    int16_t *hidden = words_named(weights, "hidden");
    for (int c = 0; c < layers->width; c++) {
        for (int ply = 0; ply < FF_PLIES; ply++)
            direct[ply * layers->width + c] = (int16_t)(c % 2 * 64);
        for (int i = 0; i < all_units; i++)
            hidden[(i / units * layers->width + c) * units + i % units] = noise(random, 256);
    }
    for (int i = 0; i < all_units; i++) words_named(weights, "out")[i] = noise(random, 64);
}

ff_error *ff_bench_weights(bool network, ff_weights **out) {
    ff_model model;
    FF_TRY(ff_model_open("edax", &model));
    model.layers = network ? ff_plain_network(32) : (ff_layers){.kind = FF_LINEAR};
    FF_TRY(ff_weights_new(&model, out));
    ff_random random = ff_random_stream(SEED, network);
    if (network) fill_network(*out, &random);
    for (size_t row = 0; !network && row < model.rows; row++)
        words_named(*out, "coefficients")[row * FF_BASIS] = noise(&random, FF_DISC / 2);
    ff_weights_prepare(*out);
    return NULL;
}

static ff_error *count_nodes(const ff_weights *weights, uint64_t *nodes) {
    ff_search *search = NULL;
    FF_TRY(ff_search_new(weights, HASH_BITS, 1, &search));
    for (int i = 0; i < SIGNATURE_POSITIONS; i++) {
        const ff_search_limits midgame = {.depth = 6 + i % 2, .selective = i % 2};
        const ff_search_limits endgame = {.depth = FF_MAX_DEPTH, .exact_empties = 64};
        *nodes += search_afresh(search, sample_board(i, 50 - 5 * i), midgame).nodes;
        *nodes += search_afresh(search, sample_board(i, 11 + i), endgame).nodes;
    }
    ff_search_free(search);
    return NULL;
}

ff_error *ff_bench_signature(uint64_t *nodes) {
    *nodes = 0;
    for (int network = 0; network <= 1; network++) {
        ff_weights *weights = NULL;
        FF_TRY(ff_bench_weights(network, &weights));
        ff_error *error = count_nodes(weights, nodes);
        ff_weights_free(weights);
        if (error) return error;
    }
    return NULL;
}
