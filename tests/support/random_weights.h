/* Seeded random weights, for the tests of modules that use eval/. */
#pragma once
#include "base/memory.h"
#include "base/random.h"
#include "eval/weights.h"
#include "support/support.h"

/* Quick to build, with symmetric and asymmetric patterns and every scalar feature. */
#define SMALL_SET                                                                                  \
    "edge: a1 b1 c1 d1 e1 f1 g1 h1\ncorner: a1 b1 a2 b2\nhook: b2 c2 d2 d3\n"                      \
    "centre: c3 d4 e5 f6\nmobility\ndiscs\n"

static inline int random_within(ff_random *random, int limit) {
    return (int)ff_random_below(random, 2 * (uint64_t)limit + 1) - limit;
}

/* The sizes keep most units between their clamps, and most scores within range. */
static inline void randomise_network(ff_network *net, size_t rows, ff_random *random) {
    for (size_t i = 0; i < rows * (size_t)net->width; i++)
        net->vectors[i] = (int8_t)random_within(random, 127);
    for (int ply = 0; ply < FF_PLIES; ply++) {
        net->out_bias[ply] = random_within(random, 30000);
        for (int c = 0; c < net->width; c++) {
            net->bias[ply][c] = (int16_t)random_within(random, 1800);
            net->direct[ply][c] = (int16_t)random_within(random, 16);
        }
    }
    for (int head = 0; head < FF_HEADS; head++)
        for (int j = 0; j < FF_HIDDEN; j++) {
            net->hidden_bias[head][j] = random_within(random, 300000);
            net->out[head][j] = (int16_t)random_within(random, 60);
            for (int c = 0; c < net->width; c++)
                net->hidden[head][c][j] = (int16_t)random_within(random, 500);
        }
}

/* Prepared weights, for ff_weights_free: a network of this width, or patterns if it is 0. */
static inline ff_weights *random_weights(const char *set_text, int width, uint64_t seed) {
    ff_weights *weights = NULL;
    assert_ok(ff_weights_new(set_text, width ? FF_ZERO_NETWORK : FF_ZERO_COEFFICIENTS,
                             width ? width : 32, &weights));
    ff_random random = ff_random_stream(seed, 0);
    if (width)
        randomise_network(weights->network, weights->set->rows, &random);
    else
        for (size_t i = 0; i < (size_t)weights->set->rows * FF_BASIS; i++)
            weights->coefficients[i] = (int16_t)random_within(&random, FF_DISC);
    ff_weights_prepare(weights);
    return weights;
}
