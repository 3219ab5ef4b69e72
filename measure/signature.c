#include "measure/signature.h"
#include "base/random.h"
#include "exchange/model_file.h"

enum { SEED = 1 };
/* Each case is one midgame search and one solve. */
enum {
    CASES = 6,
    LEAST_DEPTH = 6,
    MOST_MIDGAME_EMPTIES = 50,
    MIDGAME_EMPTIES_STEP = 5,
    LEAST_ENDGAME_EMPTIES = 11
};
/* The noise network, whose stored values are of about the size of trained ones. */
enum { WIDTH = 32, VECTOR_NOISE = 32, HIDDEN_NOISE = 256, OUT_NOISE = 64, DIRECT_WEIGHT = 64 };

ff_board ff_bench_board(uint64_t number, int empties) {
    ff_random random = ff_random_stream(SEED, number);
    ff_board board = FF_START;
    for (;;) {
        const uint64_t moves = ff_board_moves(board);
        if (moves && ff_board_empties(board) <= empties) return board;
        board = moves ? ff_board_play(board, ff_random_bit(&random, moves)) : FF_START;
    }
}

uint64_t ff_bench_search_nodes(ff_search *search, ff_board board, ff_search_limits limits) {
    ff_search_clear(search);
    return ff_search_run(search, board, &limits).nodes;
}

uint64_t ff_bench_solve_nodes(ff_search *search, ff_board board) {
    const ff_search_limits exact = {.depth = FF_MAX_DEPTH, .exact_empties = 64};
    return ff_bench_search_nodes(search, board, exact);
}

/* From -size to size. */
static int16_t noise(ff_random *random, int size) {
    return (int16_t)((int)ff_random_below(random, 2 * (uint64_t)size + 1) - size);
}

static int16_t *words_named(const ff_weights *weights, const char *name) {
    return ff_tensors_find(&weights->tensors, name)->data;
}

static void fill_network(ff_weights *weights, ff_random *random) {
    const ff_tensor *vectors = ff_tensors_find(&weights->tensors, "vectors");
    for (size_t i = 0; i < ff_tensor_count(vectors); i++)
        ff_tensor_set(vectors, i, noise(random, VECTOR_NOISE));
    const int units = weights->model.layers.units[0];
    const int heads = ff_head_count(weights->model.layers.head_plies);
    int16_t *direct = words_named(weights, "direct");
    int16_t *hidden = words_named(weights, "hidden");
    for (int channel = 0; channel < WIDTH; channel++) {
        for (int ply = 0; ply < FF_PLIES; ply++)
            direct[ply * WIDTH + channel] = channel % 2 ? DIRECT_WEIGHT : 0;
        for (int head = 0; head < heads; head++)
            for (int unit = 0; unit < units; unit++)
                hidden[(head * WIDTH + channel) * units + unit] = noise(random, HIDDEN_NOISE);
    }
    int16_t *out = words_named(weights, "out");
    for (int i = 0; i < heads * units; i++) out[i] = noise(random, OUT_NOISE);
}

static void fill_linear(ff_weights *weights, ff_random *random) {
    int16_t *coefficients = words_named(weights, "coefficients");
    for (size_t row = 0; row < weights->model.rows; row++)
        coefficients[row * FF_BASIS] = noise(random, FF_DISC / 2);
}

ff_error *ff_bench_weights(bool network, ff_weights **out) {
    /* The network has the shipped evaluator's features, so that a change to any of them shows. */
    ff_model model;
    FF_TRY(ff_model_open(network ? "default" : "edax", &model));
    model.layers = network ? ff_plain_network(WIDTH) : (ff_layers){.kind = FF_LINEAR};
    FF_TRY(ff_weights_new(&model, out));
    ff_random random = ff_random_stream(SEED, network);
    if (network)
        fill_network(*out, &random);
    else
        fill_linear(*out, &random);
    ff_weights_prepare(*out);
    return NULL;
}

static ff_error *count_nodes(const ff_weights *weights, uint64_t *nodes) {
    ff_search *search = NULL;
    FF_TRY(ff_search_new(weights, FF_BENCH_HASH_BITS, 1, &search));
    for (int i = 0; i < CASES; i++) {
        const ff_search_limits limits = {.depth = LEAST_DEPTH + i % 2, .selective = i % 2};
        const ff_board midgame = ff_bench_board(i, MOST_MIDGAME_EMPTIES - MIDGAME_EMPTIES_STEP * i);
        *nodes += ff_bench_search_nodes(search, midgame, limits);
        *nodes += ff_bench_solve_nodes(search, ff_bench_board(i, LEAST_ENDGAME_EMPTIES + i));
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
