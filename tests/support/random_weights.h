/* Seeded random weights, for the tests of modules that use eval/. */
#pragma once
#include "base/memory.h"
#include "base/random.h"
#include "eval/weights.h"
#include "support/support.h"
#include <stdio.h>
#include <string.h>

/* Quick to build, with symmetric and asymmetric patterns and every scalar feature. */
#define SMALL_SET                                                                                  \
    "edge: a1 b1 c1 d1 e1 f1 g1 h1\ncorner: a1 b1 a2 b2\nhook: b2 c2 d2 d3\n"                      \
    "centre: c3 d4 e5 f6\nmobility\ndiscs\n"

static inline int random_within(ff_random *random, int limit) {
    return (int)ff_random_below(random, 2 * (uint64_t)limit + 1) - limit;
}

/* Every other kind of feature, a long pattern, and placements from one to eight. */
#define RICH_SET                                                                                   \
    SMALL_SET                                                                                      \
    "long: a1 b1 c1 d1 e1 f1 a2 b2 c2 d2 e2\nrim: moves rows=512 a1 b1 c1 d1 e1 f1 g1 h1\n"        \
    "x: moves b2 g2 b7 g7\nline: moves a1 b2 g7 h8\nhook: moves rows=64 b1 c1 c2 c3\n"             \
    "frontier\nquiet mobility\nstable discs\nodd: moves a1 b1 c1 a2 b3\npotential mobility\n"

/* The sizes keep most units between their clamps, and most scores within range. */
static inline int random_limit(const char *tensor) {
    static const struct {
        const char *name;
        int limit;
    } limits[] = {{"vectors", 127},    {"bias", 1800},   {"direct", 12},           {"out", 40},
                  {"out_bias", 30000}, {"products", 30}, {"coefficients", FF_DISC}};
    for (size_t i = 0; i < FF_COUNT(limits); i++)
        if (strcmp(tensor, limits[i].name) == 0) return limits[i].limit;
    return strstr(tensor, "_bias") ? 300000 : 400;
}

/* Prepared weights of a model, for ff_weights_free. */
static inline ff_weights *random_model_weights(const char *features, const char *layers,
                                               uint64_t seed) {
    char text[FF_MODEL_TEXT];
    snprintf(text, sizeof text, "%s\n%s", features, layers);
    ff_weights *weights = NULL;
    assert_ok(ff_weights_from_text(text, &weights));
    ff_random random = ff_random_stream(seed, 0);
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        const int limit = random_limit(tensor->name);
        const size_t count = ff_tensor_count(tensor);
        for (size_t i = 0; i < count; i++) ff_tensor_set(tensor, i, random_within(&random, limit));
    }
    ff_weights_prepare(weights);
    return weights;
}

/* A plain network of this width, or a linear model if it is 0. */
static inline ff_weights *random_weights(const char *features, int width, uint64_t seed) {
    char layers[FF_LAYERS_TEXT] = "linear";
    if (width) snprintf(layers, sizeof layers, "sum %d", width);
    return random_model_weights(features, layers, seed);
}
